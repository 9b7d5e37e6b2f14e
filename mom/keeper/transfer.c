#include "mom/keeper/transfer.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "mom/job/trees.h"
#include "mom/job/user_path.h"
#include "mom/keeper/copiers.h"
#include "mom/keeper/ledger.h"

static void transfer_free(void *pointer)
{
    struct transfer *transfer = pointer;

    g_free(transfer->mark);
    g_free(transfer->execution_path);
    g_free(transfer->host);
    g_free(transfer->storage_path);
    g_free(transfer);
}

GPtrArray *transfers_plan(const struct job *job, const char *attribute, GError **error)
{
    const char *text = job_attribute(job, attribute);
    g_autofree char *fault = NULL;
    g_autoptr(GPtrArray) files = text ? staging_parse(text, &fault) : g_ptr_array_new();

    if (!files) {
        fail(error, PBSE_BADATVAL, "in its %s, %s", attribute, fault);
        return NULL;
    }

    GPtrArray *transfers = g_ptr_array_new_with_free_func(transfer_free);

    for (guint i = 0; i < files->len; i++) {
        const struct staged_file *file = files->pdata[i];
        g_autofree char *here = user_path_expand(job, file->execution_path);
        struct transfer transfer = {g_strdup_printf(LEDGER_SENT ".%u", i),
                                    user_path_absolute(job, here), g_strdup(file->host),
                                    user_path_expand(job, file->storage_path)};

        g_ptr_array_add(transfers, g_memdup2(&transfer, sizeof transfer));
    }
    return transfers;
}

static bool exists(const char *path)
{
    return lstat(path, &(struct stat){0}) == 0;
}

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool are_one_file(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;

    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev
        && one.st_ino == other.st_ino;
}

static char *without_last_slash(const char *path)
{
    size_t length = strlen(path);

    while (length > 1 && path[length - 1] == '/')
        length--;
    return g_strndup(path, length);
}

GStrv transfer_sources(const char *path)
{
    g_autofree char *plain = without_last_slash(path);
    g_autofree char *pattern = path_escape(plain, exists(plain) ? "" : "*?");
    glob_t found = {0};
    GStrv sources =
        glob(pattern, 0, NULL, &found) == 0 ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);

    globfree(&found);
    return sources;
}

/* Several files go into a folder, where two of one name would leave one. */
static bool check_sources(const char *path, GStrv sources, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    if (!*sources && !exists(path))
        return fail(error, errno == ENOENT ? PBSE_BADATVAL : PBSE_SYSTEM, "%s", g_strerror(errno));
    for (char **source = sources; *source; source++)
        if (!g_hash_table_add(names, strrchr(*source, '/')))
            return fail(error, PBSE_SYSTEM, "several of the files are called %s",
                        strrchr(*source, '/') + 1);
    return true;
}

/* The storage path as this host has it, or NULL. */
static char *storage_here(const struct job *job, const struct transfer *transfer)
{
    g_autofree char *same = user_path_absolute(job, transfer->storage_path);

    return user_path_here(job, transfer->host, transfer->storage_path)
             ?: (path_is_shared(same) ? g_steal_pointer(&same) : NULL);
}

/* What the copy of `source` is called. As with cp, it goes into a folder that is there. */
static char *choose_target(const char *source, const char *destination, bool one_of_several,
                           GError **error)
{
    g_autofree char *name = g_path_get_basename(source);

    if (is_folder(destination))
        return g_build_filename(destination, name, NULL);
    if (!one_of_several && (!g_str_has_suffix(destination, "/") || is_folder(source)))
        return without_last_slash(destination);
    fail(error, PBSE_SYSTEM, "%s is not a folder", destination);
    return NULL;
}

/* A free name in a folder, for what goes with the run unless it has been renamed by then. */
static char *draft_in(const struct job *job, const char *folder, GError **error)
{
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *draft = g_strconcat(folder, "/.pbs-", id, NULL);

    if (access(folder, W_OK | X_OK) == 0)
        return ledger_note(job, LEDGER_MADE, draft, error) ? g_steal_pointer(&draft) : NULL;
    fail_errno(error, "cannot write in %s", folder);
    return NULL;
}

/* What is new appears complete. Half a folder would be taken for one to copy into, next time. */
static bool put(const struct job *job, const char *source, const char *target, GError **error)
{
    if (exists(target))
        return copy_locally(job, source, target, error);

    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = draft_in(job, folder, error);

    return draft && copy_locally(job, source, draft, error)
        && (rename(draft, target) == 0 || fail_errno(error, "cannot write %s", target));
}

/* Only what was not there before is the run's to remove: anything else may be the source itself,
 * reached through another host. `are_spare` says that the sources may be moved. */
static bool bring_in(const struct job *job, GStrv sources, bool are_spare, const char *destination,
                     GError **error)
{
    for (char **source = sources; *source; source++) {
        if (are_one_file(*source, destination))
            continue;

        g_autofree char *target = choose_target(*source, destination, sources[1], error);
        bool is_new = target && !exists(target);

        if (!target || (is_new && !ledger_note(job, LEDGER_MADE, target, error)))
            return false;
        if (!are_one_file(*source, target) && !(is_new && are_spare && rename(*source, target) == 0)
            && !put(job, *source, target, error))
            return false;
    }
    return true;
}

/* The files land in an empty folder first, since only that shows which they are. */
static bool fetch(const struct job *job, const struct transfer *transfer, GError **error)
{
    g_autofree char *destination = without_last_slash(transfer->execution_path);
    g_autofree char *parent = g_path_get_dirname(destination);
    g_autofree char *landing = draft_in(job, is_folder(destination) ? destination : parent, error);

    if (!landing || !make_folder(landing, 0700, error)
        || !copy_from_host(job, transfer->host, transfer->storage_path, landing, error))
        return false;

    g_auto(Fd) folder = open_folder_at(AT_FDCWD, landing);
    g_auto(GStrv) arrived = list_folder(folder);

    if (!arrived || !*arrived)
        return fail(error, PBSE_BADATVAL, "nothing arrived");
    for (char **each = arrived; *each; each++) {
        g_autofree char *name = *each;

        *each = g_build_filename(landing, name, NULL);
    }
    if (!bring_in(job, arrived, true, transfer->execution_path, error))
        return false;
    tree_remove(landing);
    return true;
}

bool transfer_in(const struct job *job, const void *what, GError **error)
{
    const struct transfer *transfer = what;
    g_autofree char *storage = storage_here(job, transfer);

    if (!storage)
        return fetch(job, transfer, error);

    g_auto(GStrv) sources = transfer_sources(storage);

    return check_sources(storage, sources, error)
        && bring_in(job, sources, false, transfer->execution_path, error);
}

/* The source is about to go, so its copy is synced. */
static bool send_here(const struct job *job, const struct transfer *transfer, const char *source,
                      const char *target, GError **error)
{
    return are_one_file(source, target)
        || (put(job, source, target, error)
            && (tree_sync(target) || fail_errno(error, "cannot write %s", target))
            && ledger_note(job, LEDGER_DELIVERED, target, error)
            && ledger_note(job, transfer->mark, source, error));
}

/* A source that changes meanwhile may be its own target, on a disk that the hosts share. It does
 * not count as sent, and so it stays. */
static bool send_there(const struct job *job, const struct transfer *transfer, const char *source,
                       bool one_of_several, GError **error)
{
    g_autofree char *target = g_strconcat(transfer->storage_path, one_of_several ? "/" : "", NULL);
    int64_t changed_ns = tree_last_change_ns(source);

    return copy_to_host(job, source, transfer->host, target, error)
        && (tree_last_change_ns(source) != changed_ns
            || ledger_note(job, transfer->mark, source, error));
}

static bool send_file(const struct job *job, const struct transfer *transfer, const char *source,
                      bool one_of_several, GError **error)
{
    g_autofree char *storage = storage_here(job, transfer);

    if (!storage)
        return send_there(job, transfer, source, one_of_several, error);
    if (are_one_file(source, storage))
        return true;

    g_autofree char *target = choose_target(source, storage, one_of_several, error);

    return target && send_here(job, transfer, source, target, error);
}

bool transfer_out(const struct job *job, const void *what, GError **error)
{
    const struct transfer *transfer = what;
    g_auto(Attrs) ledger = ledger_read(job);
    g_auto(GStrv) sources = transfer_sources(transfer->execution_path);

    if (!*sources && attrs_get(&ledger, transfer->mark))
        return true;
    if (!check_sources(transfer->execution_path, sources, error))
        return false;
    for (char **source = sources; *source; source++)
        if (!ledger_has(&ledger, transfer->mark, *source)
            && !send_file(job, transfer, *source, sources[1], error))
            return false;
    return true;
}
