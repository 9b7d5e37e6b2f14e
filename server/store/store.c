#include "server/store/store.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/units.h"
#include "server/store/deadman.h"
#include "server/store/environment.h"
#include "server/store/guard.h"
#include "server/store/pages.h"
#include "server/store/seal.h"
#include "server/store/survey.h"

#define LOCK_FILE "lock.mdb"

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return access(path, F_OK) == 0 || errno == EACCES;
}

bool store_exists(const char *folder)
{
    return has_file(folder, STORE_DATA_FILE) || has_file(folder, LOCK_FILE);
}

static int64_t meta_number(const struct read *read)
{
    g_autofree char *text =
        read->value ? g_strndup(g_bytes_get_data(read->value, NULL), g_bytes_get_size(read->value))
                    : NULL;
    int64_t number;

    return text && parse_integer(text, 0, INT64_MAX, &number) ? number : -1;
}

static int read_meta(struct store *store, const char *name, int64_t *number)
{
    struct batch *batch = batch_new();
    const struct read *read = batch_read(batch, TABLE_META, key_from_text(name));
    int code = environment_carry_out(store, batch);

    *number = meta_number(read);
    batch_free(batch);
    return code;
}

static bool check_headers(const struct store *store, const char *data, GError **error)
{
    g_auto(Fd) file = open(data, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (file < 0)
        return errno == ENOENT ? store_refuse(store, error, STORE_DATA_FILE " is missing")
                               : store_succeeded(store, errno, "read", error);

    g_autofree char *problem = pages_check_headers(file);

    return !problem || store_refuse(store, error, "%s", problem);
}

/* Opens it for reading, and says what it is. A newer format may differ in all but its number. */
static bool inspect(struct store *store, bool is_file, unsigned flags, GError **error)
{
    g_autofree char *data = g_build_filename(store->path, is_file ? NULL : STORE_DATA_FILE, NULL);
    int64_t format = 0;
    int64_t incarnation = -1;

    if (!check_headers(store, data, error))
        return false;

    int code = environment_open(store, store->path, flags | MDB_RDONLY);

    code = code ?: environment_open_tables(store, TABLE_META + 1, 0);
    code = code ?: read_meta(store, META_FORMAT, &format);
    if (format > STORE_FORMAT) {
        fail(error, PBSE_NOSUP,
             "the store in %s has format %" PRId64 ", from a newer version of Capstan", store->path,
             format);
        return explain(
            error,
            "This version reads format %d, and has left the store untouched. Run the newer %s",
            STORE_FORMAT, g_get_prgname());
    }
    code = code ?: read_meta(store, META_INCARNATION, &incarnation);
    code = code ?: read_meta(store, META_COPIED_AT, &store->copied_at);
    code = code ?: environment_open_tables(store, TABLE_COUNT, 0);
    store->incarnation = (uint64_t)incarnation;
    store->copied_at = MAX(store->copied_at, 0);
    if (!code && (format < 1 || incarnation < 0))
        code = CODE_NO_META;
    return store_succeeded(store, code, "read", error);
}

/* If the last server died within a commit while a backup kept the lock file in use, readers see the
 * commit before until somebody has begun to write. */
static int open_to_write(struct store *store)
{
    MDB_txn *txn = NULL;

    g_clear_pointer(&store->env, mdb_env_close);

    int code = environment_open(store, store->path, 0) ?: mdb_txn_begin(store->env, NULL, 0, &txn);

    if (txn)
        mdb_txn_abort(txn);
    return code ?: environment_open_tables(store, TABLE_COUNT, 0);
}

struct store *store_open(const char *folder, GError **error)
{
    g_autoptr(Store) store = store_new(folder);
    MDB_envinfo info;

    if (!store_exists(folder)) {
        fail(error, PBSE_SYSTEM, "there is no store in %s", folder);
        explain(error, "For a new cluster, make one with: pbs_server -t create");
        return NULL;
    }
    /* Without the lock file, so that a refusal changes nothing. */
    if (!inspect(store, false, MDB_NOLOCK, error))
        return NULL;
    if (store->copied_at) {
        fail(error, PBSE_SYSTEM, "the store in %s is a backup", folder);
        explain(error, "Its jobs may have run since. Put it in place with: pbs_backup restore");
        return NULL;
    }
    if (!store_succeeded(store, open_to_write(store), "open", error))
        return NULL;
    mdb_env_info(store->env, &info);
    fcntl(environment_file(store), F_SETFD, FD_CLOEXEC);
    reserve_init(&store->reserve, environment_file(store), (int64_t)info.me_mapsize);
    reserve_renew(&store->reserve, environment_used_bytes(store));
    survey_begin(store);
    return g_steal_pointer(&store);
}

struct store *store_open_to_read(const char *path, int patience_s, GError **error)
{
    g_autoptr(Store) store = store_new(path);
    struct stat status;

    if (stat(path, &status) < 0 ? errno == ENOENT
                                : S_ISDIR(status.st_mode) && !store_exists(path)) {
        fail(error, PBSE_SYSTEM, "there is no store in %s", path);
        return NULL;
    }

    bool is_file = !g_file_test(path, G_FILE_TEST_IS_DIR);
    bool is_shared = !is_file && has_file(path, LOCK_FILE);

    if (is_shared && patience_s && !deadman_arm(patience_s)) {
        fail_errno(error, "cannot make a timer");
        return NULL;
    }
    if (!inspect(store, is_file, (is_file ? MDB_NOSUBDIR : 0) | (is_shared ? 0 : MDB_NOLOCK), error)
        || !store_succeeded(store, mdb_txn_begin(store->env, NULL, MDB_RDONLY, &store->snapshot),
                            "read", error))
        return NULL;
    return g_steal_pointer(&store);
}

void store_close(struct store *store)
{
    g_clear_pointer(&store->survey, g_thread_join);
    g_clear_pointer(&store->snapshot, mdb_txn_abort);
    g_clear_pointer(&store->env, mdb_env_close);
    deadman_disarm();
    g_clear_error(&store->damage);
    g_free(store->path);
    g_free(store);
}

uint64_t store_incarnation(const struct store *store)
{
    return store->incarnation;
}

int64_t store_copied_at(const struct store *store)
{
    return store->copied_at;
}

bool store_commit(struct store *store, struct batch *batch, GError **error)
{
    if (!store_verify(store, error))
        return false;
    /* The snapshot of a backup that was killed would keep every page from being used again. */
    if (batch->writes->len)
        mdb_reader_check(store->env, NULL);
    if (!store_succeeded(store, environment_carry_out(store, batch), "write to", error))
        return false;
    if (batch->writes->len)
        reserve_renew(&store->reserve, environment_used_bytes(store));
    return true;
}

int64_t store_room(const struct store *store)
{
    return reserve_room(&store->reserve);
}
