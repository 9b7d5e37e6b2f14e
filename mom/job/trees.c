#include "mom/job/trees.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/files.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

static void empty_folder(int parent, const char *name);

static bool remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    empty_folder(parent, name);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

static void empty_folder(int parent, const char *name)
{
    struct stat status;

    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0 || !S_ISDIR(status.st_mode))
        return;
    if ((status.st_mode & 0700) != 0700 && fchmodat(parent, name, 0700, 0) < 0)
        return;

    g_auto(Fd) folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    g_auto(GStrv) names = folder < 0 ? NULL : list_folder(folder);

    for (char **entry = names; entry && *entry; entry++)
        remove_at(folder, *entry);
}

bool tree_remove(const char *path)
{
    return remove_at(AT_FDCWD, path);
}

static FTS *walk(const char *path)
{
    return fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                    NULL);
}

/* What cannot be opened, or is on a file system that knows no syncing, is as safe as it can be. */
bool tree_sync(const char *path)
{
    g_autoptr(FTS) tree = walk(path);

    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        g_auto(Fd) file = entry->fts_info == FTS_F || entry->fts_info == FTS_DP
                            ? open(entry->fts_path, O_RDONLY | O_CLOEXEC)
                            : -1;

        if (file >= 0 && fsync(file) < 0 && errno != EINVAL)
            return false;
    }
    return tree != NULL;
}

int64_t tree_last_change_ns(const char *path)
{
    g_autoptr(FTS) tree = walk(path);
    int64_t last = 0;

    for (const FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F || entry->fts_info == FTS_D)
            last = MAX(last, entry->fts_statp->st_ctim.tv_sec * INT64_C(1000000000)
                                 + entry->fts_statp->st_ctim.tv_nsec);
    return last;
}

bool tree_holds(const char *tree, const char *path)
{
    return g_str_has_prefix(path, tree)
        && (g_str_has_suffix(tree, "/") || strchr("/", path[strlen(tree)]));
}
