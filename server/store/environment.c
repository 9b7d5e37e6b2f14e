#include "server/store/environment.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include "lib/base/error.h"
#include "server/store/guard.h"
#include "server/store/writes.h"

#define LARGEST_MAP (sizeof(size_t) > 4 ? UINT64_C(1) << 40 : UINT64_C(1) << 30)
#define SMALLEST_MAP (64 << 20)
#define NEARLY_FULL (1 << 20)

static const struct {
    int code;
    const char *text;
} damages[] = {
    {CODE_FAULT, "a page is missing or malformed"},
    {CODE_BAD_SEAL, "a record does not match its checksum"},
    {CODE_BAD_SUM, "records are missing, or are not the ones that were last written"},
    {CODE_OUT_OF_ORDER, "records are out of order"},
    {CODE_NO_TABLE, "a table is missing"},
    {CODE_NO_META, "its format or its incarnation is missing"},
    {MDB_CORRUPTED, "a page is malformed"},
    {MDB_CURSOR_FULL, "a page is malformed"},
    {MDB_BAD_TXN, "a page is malformed"},
    {MDB_PAGE_NOTFOUND, "a page is missing"},
    {MDB_INCOMPATIBLE, "the head of a table is malformed"},
    {MDB_INVALID, "the file does not start as a store does"},
    {MDB_VERSION_MISMATCH, "its header is not one that this LMDB reads"},
};

struct store *store_new(const char *path)
{
    return g_memdup2(&(struct store){.path = g_strdup(path)}, sizeof(struct store));
}

bool store_refuse(const struct store *store, GError **error, const char *format, ...)
{
    g_autofree char *what = FORMAT_ARGUMENTS(format);

    fail(error, STORE_DAMAGED, "the store in %s is damaged: %s", store->path, what);
    return explain(error, "It has been left untouched. Restore a sound copy with pbs_backup");
}

/* LMDB reports a write that was cut short as EIO, whatever the cause. */
static bool disk_is_full(const struct store *store)
{
    struct statvfs disk;

    return store->env && fstatvfs(environment_file(store), &disk) == 0 && disk.f_blocks
        && disk.f_bavail * disk.f_frsize < NEARLY_FULL;
}

bool store_succeeded(const struct store *store, int code, const char *doing, GError **error)
{
    if (!code)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++)
        if (damages[i].code == code)
            return store_refuse(store, error, "%s", damages[i].text);
    fail(error, PBSE_SYSTEM, "cannot %s the store in %s: %s", doing, store->path,
         mdb_strerror(code == EIO && disk_is_full(store) ? ENOSPC : code));
    return code == EACCES && explain(error, "Run %s as the store's owner", g_get_prgname());
}

/* The map cannot grow under a running server, so it takes all the address space that it can. */
int environment_open(struct store *store, const char *path, unsigned flags)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

    getrlimit(RLIMIT_AS, &limit);
    for (size_t size = MIN(LARGEST_MAP, limit.rlim_cur / 2 >> 20 << 20);; size /= 2) {
        int code = mdb_env_create(&store->env) ?: guard_install(store->env);

        code = code ?: mdb_env_set_maxdbs(store->env, 2 * TABLE_COUNT);
        code = code ?: mdb_env_set_mapsize(store->env, size);
        code = code ?: mdb_env_open(store->env, path, flags | MDB_NOTLS, 0600);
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

struct opening {
    struct store *store;
    int count;
    unsigned flags;
    MDB_txn *txn;
};

static int open_each_table(void *context)
{
    const struct opening *opening = context;
    int code = 0;

    for (int table = 0; !code && table < opening->count; table++)
        code = mdb_dbi_open(opening->txn, table_names[table], opening->flags,
                            &opening->store->tables[table]);
    return code == MDB_NOTFOUND ? CODE_NO_TABLE : code;
}

int environment_open_tables(struct store *store, int count, unsigned flags)
{
    struct opening opening = {store, count, flags};
    int code = mdb_txn_begin(store->env, NULL, flags & MDB_CREATE ? 0 : MDB_RDONLY, &opening.txn)
                 ?: guarded(open_each_table, &opening);

    return end_transaction(opening.txn, code);
}

struct errand {
    struct transaction transaction;
    struct batch *batch;
};

static int write_and_read(void *context)
{
    struct errand *errand = context;
    struct transaction *transaction = &errand->transaction;
    const struct batch *batch = errand->batch;
    int code = 0;

    for (guint i = 0; !code && i < batch->writes->len; i++)
        code = transaction_write(transaction, &g_array_index(batch->writes, struct write, i));
    code = code ?: transaction_update_sums(transaction);
    for (guint i = 0; !code && i < batch->reads->len; i++)
        code = transaction_read(transaction, batch->reads->pdata[i]);
    return code ?: mdb_txn_commit(g_steal_pointer(&transaction->txn));
}

int environment_carry_out(struct store *store, struct batch *batch)
{
    struct errand errand = {{NULL, store->tables, store->is_draft}, batch};
    int code = mdb_txn_begin(store->env, NULL, batch->writes->len ? 0 : MDB_RDONLY,
                             &errand.transaction.txn)
                 ?: guarded(write_and_read, &errand);

    if (errand.transaction.txn)
        mdb_txn_abort(errand.transaction.txn);
    return code;
}

int environment_file(const struct store *store)
{
    int file = -1;

    mdb_env_get_fd(store->env, &file);
    return file;
}

int64_t environment_used_bytes(const struct store *store)
{
    MDB_envinfo info;
    MDB_stat stat;

    mdb_env_info(store->env, &info);
    mdb_env_stat(store->env, &stat);
    return (int64_t)((info.me_last_pgno + 1) * stat.ms_psize);
}
