#include "mom/spool/condition.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"

/* A file system refuses writes a little before its last block. */
#define LEAST_BYTES_TO_WRITE (64 << 10)
#define LEAST_BYTES_TO_START (1 << 20)
#define LEAST_FILES_TO_START 32

static bool holds_runs(GStrv names)
{
    for (char **name = names; *name; name++)
        if (g_ascii_isdigit(**name))
            return true;
    return false;
}

/* Removing all that `*` matches leaves the id, but takes the file with the node's name. */
bool spool_claim(const char *path, const char *node, GError **error)
{
    if (!make_folder(path, 0711, error))
        return false;

    g_auto(Fd) spool = open_folder_at(AT_FDCWD, path);
    g_auto(GStrv) names = spool < 0 ? NULL : list_folder(spool);

    if (!names)
        return fail_errno(error, "cannot read %s", path);

    g_autofree char *owner = read_text_at(spool, SPOOL_NODE);

    if (owner && hostname_equal(g_strchomp(owner), node))
        return true;
    if (owner && *owner && holds_runs(names)) {
        fail(error, PBSE_IVALREQ, "%s has jobs of node %s, and this mom would be %s", path, owner,
             node);
        return explain(error, "If the host was renamed, run it with -H %s until those have ended",
                       owner);
    }
    if (!holds_runs(names))
        unlinkat(spool, ".id", 0);

    g_autofree char *line = g_strconcat(node, "\n", NULL);

    return write_file_at(spool, SPOOL_NODE, line, strlen(line), 0600) || holds_runs(names)
        || fail_errno(error, "cannot write in %s", path);
}

bool spool_folder_is_gone(int folder, const char *path)
{
    struct stat held;
    struct stat named;

    if (stat(path, &named) < 0)
        return errno == ENOENT;
    return fstat(folder, &held) == 0
        && (held.st_dev != named.st_dev || held.st_ino != named.st_ino);
}

/* What is reserved for root is of no use to a job. A file system without a size gives 0. */
static bool has_less_room(const struct statvfs *disk, guint64 bytes)
{
    return disk->f_blocks && (guint64)disk->f_bavail * disk->f_frsize < bytes;
}

bool spool_is_full(int folder)
{
    struct statvfs disk;

    return fstatvfs(folder, &disk) == 0 && has_less_room(&disk, LEAST_BYTES_TO_WRITE);
}

const char *spool_trouble(int spool, const char *path)
{
    struct statvfs disk;

    if (spool_folder_is_gone(spool, path))
        return "the spool has been removed; restart pbs_mom";
    if (fstatvfs(spool, &disk) < 0)
        return NULL;
    if (disk.f_flag & ST_RDONLY)
        return "the spool's disk is read-only";
    return has_less_room(&disk, LEAST_BYTES_TO_START)
                || (disk.f_files && disk.f_favail < LEAST_FILES_TO_START)
             ? "the spool's disk is full"
             : NULL;
}
