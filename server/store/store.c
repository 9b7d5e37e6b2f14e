#include "server/store/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/units.h"
#include "server/store/reserve.h"
#include "server/store/writes.h"

#define LARGEST_MAP (sizeof(size_t) > 4 ? UINT64_C(1) << 40 : UINT64_C(1) << 30)
#define SMALLEST_MAP (64 << 20)
#define FREE_PAGES_TABLE 0

static const char *const table_names[TABLE_COUNT] = {
    [TABLE_META] = "meta",
    [TABLE_SETTINGS] = "settings",
    [TABLE_QUEUES] = "queues",
    [TABLE_NODES] = "nodes",
    [TABLE_JOBS] = "jobs",
    [TABLE_TOKENS] = "tokens",
    [TABLE_SUBMIT_TOKENS] = "submit_tokens",
    [TABLE_HISTORY] = "history",
    [TABLE_HISTORY_BY_TIME] = "history_by_time",
    [TABLE_ACCOUNTING] = "accounting",
    [TABLE_BLOBS] = "blobs",
    [TABLE_BLOB_USES] = "blob_uses",
};

struct store {
    char *folder;
    MDB_env *env;
    MDB_dbi tables[TABLE_COUNT];
    struct reserve reserve;
    uint64_t incarnation;
};

static bool check(const struct store *store, int code, const char *doing, GError **error)
{
    return !code
        || fail(error, PBSE_SYSTEM, "cannot %s the store in %s: %s", doing, store->folder,
                mdb_strerror(code));
}

static struct store *store_new(const char *folder)
{
    return g_memdup2(&(struct store){.folder = g_strdup(folder)}, sizeof(struct store));
}

/* The map cannot grow under a running server, so it takes all the address space that it can. */
static int open_environment(struct store *store, unsigned flags)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

    getrlimit(RLIMIT_AS, &limit);
    for (size_t size = MIN(LARGEST_MAP, limit.rlim_cur / 2 >> 20 << 20);; size /= 2) {
        int code = mdb_env_create(&store->env) ?: mdb_env_set_maxdbs(store->env, 2 * TABLE_COUNT)
                ?: mdb_env_set_mapsize(store->env, size) ?: mdb_env_open(store->env, store->folder, flags | MDB_NOTLS, 0600);

        if (code)
            g_clear_pointer(&store->env, mdb_env_close);
        if ((code != ENOMEM && code != EINVAL) || size <= SMALLEST_MAP)
            return code;
    }
}

static int end_transaction(MDB_txn *txn, int code)
{
    if (!code)
        return mdb_txn_commit(txn);
    if (txn)
        mdb_txn_abort(txn);
    return code;
}

static int open_tables(struct store *store, int count, unsigned txn_flags)
{
    MDB_txn *txn = NULL;
    int code = mdb_txn_begin(store->env, NULL, txn_flags, &txn);

    for (int table = 0; !code && table < count; table++)
        code = mdb_dbi_open(txn, table_names[table], txn_flags & MDB_RDONLY ? 0 : MDB_CREATE,
                            &store->tables[table]);
    return end_transaction(txn, code);
}

static int64_t used_bytes(const struct store *store)
{
    MDB_envinfo info;
    MDB_stat stat;

    mdb_env_info(store->env, &info);
    mdb_env_stat(store->env, &stat);
    return (int64_t)((info.me_last_pgno + 1) * stat.ms_psize);
}

static int carry_out(struct store *store, struct batch *batch)
{
    struct transaction transaction = {NULL, store->tables};
    int code =
        mdb_txn_begin(store->env, NULL, batch->writes->len ? 0 : MDB_RDONLY, &transaction.txn);

    for (guint i = 0; !code && i < batch->writes->len; i++)
        code = transaction_write(&transaction, &g_array_index(batch->writes, struct write, i));
    for (guint i = 0; !code && i < batch->reads->len; i++)
        code = transaction_read(&transaction, batch->reads->pdata[i]);
    return end_transaction(transaction.txn, code);
}

bool store_exists(const char *folder)
{
    g_autofree char *data = g_build_filename(folder, "data.mdb", NULL);

    return access(data, F_OK) == 0 || errno == EACCES;
}

static void put_meta(struct batch *batch, const char *name, uint64_t number)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, number);

    batch_write(batch,
                (struct write){WRITE_PUT, TABLE_META, key_from_text(name), key_from_text(text)});
}

static bool sync_folder(const char *path, GError **error)
{
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, path);

    return (folder >= 0 && fsync(folder) == 0) || fail_errno(error, "cannot sync %s", path);
}

bool store_create(const char *folder, struct batch *first, GError **error)
{
    g_autofree char *draft = g_strconcat(folder, ".new", NULL);
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autoptr(Store) store = store_new(draft);
    uint64_t incarnation;

    if (getrandom(&incarnation, sizeof incarnation, 0) != sizeof incarnation)
        return fail_errno(error, "cannot get random numbers");
    put_meta(first, "format", STORE_FORMAT);
    put_meta(first, "incarnation", incarnation >> 1);
    remove_tree_at(AT_FDCWD, draft);
    return make_folder(draft, 0700, error)
        && check(store, open_environment(store, 0) ?: open_tables(store, TABLE_COUNT, 0) ?: carry_out(store, first), "make", error)
        && sync_folder(draft, error)
        && (rename(draft, folder) == 0 || fail_errno(error, "cannot make %s", folder))
        && sync_folder(parent, error);
}

static int64_t meta_number(const struct read *read)
{
    g_autofree char *text =
        read->value ? g_strndup(g_bytes_get_data(read->value, NULL), g_bytes_get_size(read->value))
                    : NULL;
    int64_t number;

    return text && parse_integer(text, 0, INT64_MAX, &number) ? number : -1;
}

static int touch_table(MDB_txn *txn, MDB_dbi table)
{
    MDB_cursor *cursor;
    MDB_val key;
    MDB_val value;
    int code = mdb_cursor_open(txn, table, &cursor);

    while (!code && !(code = mdb_cursor_get(cursor, &key, &value, MDB_NEXT)))
        if (value.mv_size)
            (void)((volatile const char *)value.mv_data)[value.mv_size - 1];
    return code == MDB_NOTFOUND ? 0 : code;
}

static int touch_everything(struct store *store)
{
    MDB_txn *txn = NULL;
    int code =
        mdb_txn_begin(store->env, NULL, MDB_RDONLY, &txn) ?: touch_table(txn, FREE_PAGES_TABLE);

    for (int table = 0; !code && table < TABLE_COUNT; table++)
        code = mdb_dbi_open(txn, table_names[table], 0, &store->tables[table])
                 ?: touch_table(txn, store->tables[table]);
    return code;
}

/* Reading a page that was cut off the file raises SIGBUS. LMDB also leaves free pages at the end
 * unwritten, so a short file may be sound. A child process finds out, by reading all of it. */
static int check_length(struct store *store)
{
    struct stat file;
    int status;
    int fd;

    if (mdb_env_get_fd(store->env, &fd) || fstat(fd, &file) < 0)
        return errno;
    if (file.st_size >= used_bytes(store))
        return 0;

    pid_t child = fork();

    if (child == 0) {
        process_reset_signals();
        prctl(PR_SET_DUMPABLE, 0);
        _exit(touch_everything(store) != 0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return errno;
    return status == 0 ? 0 : MDB_CORRUPTED;
}

/* Opens the files read-only and without their lock file, so that a refusal changes nothing. */
static bool inspect(struct store *store, GError **error)
{
    struct batch *batch = batch_new();
    const struct read *format_read = batch_read(batch, TABLE_META, key_from_text("format"));
    const struct read *incarnation_read =
        batch_read(batch, TABLE_META, key_from_text("incarnation"));
    int code = open_environment(store, MDB_RDONLY | MDB_NOLOCK) ?: check_length(store)
            ?: open_tables(store, TABLE_META + 1, MDB_RDONLY) ?: carry_out(store, batch);
    int64_t format = meta_number(format_read);
    int64_t incarnation = meta_number(incarnation_read);

    batch_free(batch);
    g_clear_pointer(&store->env, mdb_env_close);
    if (format > STORE_FORMAT) {
        fail(error, PBSE_SYSTEM,
             "the store in %s has format %" PRId64 ", from a newer version of Capstan",
             store->folder, format);
        return explain(error,
                       "This version reads format %d, and has left the store untouched. Run the "
                       "newer pbs_server",
                       STORE_FORMAT);
    }
    if (!check(store, code ?: format < 1 || incarnation < 0 ? MDB_CORRUPTED : 0, "read", error))
        return explain(error,
                       code == EACCES
                           ? "Run pbs_server as the store's owner"
                           : "It is damaged, and has been left untouched. Restore it from a copy");
    store->incarnation = (uint64_t)incarnation;
    return true;
}

struct store *store_open(const char *folder, GError **error)
{
    g_autoptr(Store) store = store_new(folder);
    MDB_envinfo info;
    int file;

    if (!store_exists(folder)) {
        fail(error, PBSE_SYSTEM, "there is no store in %s", folder);
        explain(error, "For a new cluster, make one with: pbs_server -t create");
        return NULL;
    }
    if (!inspect(store, error)
        || !check(store, open_environment(store, 0) ?: open_tables(store, TABLE_COUNT, 0), "open",
                  error))
        return NULL;
    mdb_env_info(store->env, &info);
    mdb_env_get_fd(store->env, &file);
    fcntl(file, F_SETFD, FD_CLOEXEC);
    reserve_init(&store->reserve, file, (int64_t)info.me_mapsize);
    reserve_renew(&store->reserve, used_bytes(store));
    return g_steal_pointer(&store);
}

void store_close(struct store *store)
{
    g_clear_pointer(&store->env, mdb_env_close);
    g_free(store->folder);
    g_free(store);
}

uint64_t store_incarnation(const struct store *store)
{
    return store->incarnation;
}

bool store_load(struct store *store, enum table table,
                bool (*visit)(void *context, enum table table, GBytes *key, GBytes *value,
                              GError **error),
                void *context, GError **error)
{
    MDB_txn *txn = NULL;
    MDB_cursor *cursor = NULL;
    MDB_val raw_key;
    MDB_val raw_value;
    int code = mdb_txn_begin(store->env, NULL, MDB_RDONLY, &txn)
                 ?: mdb_cursor_open(txn, store->tables[table], &cursor);
    bool visited = true;

    while (visited && !code && !(code = mdb_cursor_get(cursor, &raw_key, &raw_value, MDB_NEXT))) {
        g_autoptr(GBytes) key = g_bytes_new_static(raw_key.mv_data, raw_key.mv_size);
        g_autoptr(GBytes) value = g_bytes_new(raw_value.mv_data, raw_value.mv_size);

        visited = visit(context, table, key, value, error);
    }
    if (cursor)
        mdb_cursor_close(cursor);
    if (txn)
        mdb_txn_abort(txn);
    if (!visited)
        g_prefix_error(error, "cannot load the %s of the store in %s: ", table_names[table],
                       store->folder);
    return visited && check(store, code == MDB_NOTFOUND ? 0 : code, "read", error);
}

bool store_commit(struct store *store, struct batch *batch, GError **error)
{
    if (!check(store, carry_out(store, batch), "write to", error))
        return false;
    if (batch->writes->len)
        reserve_renew(&store->reserve, used_bytes(store));
    return true;
}

int64_t store_room(const struct store *store)
{
    return reserve_room(&store->reserve);
}
