#include "server/store/writes.h"

#include <string.h>

#include "server/store/guard.h"
#include "server/store/seal.h"

/* Pruning rides along with archiving. Deleting more than is added lets it catch up. */
#define PRUNED_AT_ONCE 16
#define MOST_SCANNED_BYTES (2 << 20)

const char *const table_names[TABLE_COUNT] = {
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

static MDB_val value_of(GBytes *bytes)
{
    return (MDB_val){g_bytes_get_size(bytes), (void *)(g_bytes_get_data(bytes, NULL) ?: "")};
}

static int forget_seal(struct transaction *transaction, enum table table, MDB_val key)
{
    MDB_val stored;
    int code = mdb_get(transaction->txn, transaction->tables[table], &key, &stored);

    if (!code)
        transaction->sum_changes[table] -= seal_on(stored);
    return code == MDB_NOTFOUND ? 0 : code;
}

static int put_raw(struct transaction *transaction, enum table table, MDB_val key, MDB_val value)
{
    bool appends = transaction->appends && table != TABLE_META;
    size_t seal_size = is_sealed(table, key) ? SEAL_SIZE : 0;
    uint64_t seal = seal_of(key, value);
    MDB_val room = {value.mv_size + seal_size};
    int code = appends ? 0 : forget_seal(transaction, table, key);

    code = code
             ?: mdb_put(transaction->txn, transaction->tables[table], &key, &room,
                        MDB_RESERVE | (appends ? MDB_APPEND : 0));
    if (code)
        return code;
    transaction->sum_changes[table] += seal;
    memcpy(mempcpy(room.mv_data, value.mv_data, value.mv_size), &(uint64_t){GUINT64_TO_LE(seal)},
           seal_size);
    return 0;
}

static int put(struct transaction *transaction, enum table table, GBytes *key, GBytes *value)
{
    return put_raw(transaction, table, value_of(key), value_of(value));
}

static int erase(struct transaction *transaction, enum table table, GBytes *key)
{
    MDB_val raw_key = value_of(key);
    int code = forget_seal(transaction, table, raw_key)
                 ?: mdb_del(transaction->txn, transaction->tables[table], &raw_key, NULL);

    return code == MDB_NOTFOUND ? 0 : code;
}

static int get_raw(const struct transaction *transaction, enum table table, MDB_val key,
                   MDB_val *value)
{
    int code = mdb_get(transaction->txn, transaction->tables[table], &key, value);

    return code || !is_sealed(table, key) || unseal(key, value) ? code : CODE_BAD_SEAL;
}

/* Copies, since a later write in the transaction may move the value. */
static int get(const struct transaction *transaction, enum table table, GBytes *key, GBytes **value)
{
    MDB_val raw_value;
    int code = get_raw(transaction, table, value_of(key), &raw_value);

    *value = code ? NULL : g_bytes_new(raw_value.mv_data, raw_value.mv_size);
    return code == MDB_NOTFOUND ? 0 : code;
}

/* A table's sum is under its name. */
static MDB_val sum_key(enum table table)
{
    return (MDB_val){strlen(table_names[table]), (void *)table_names[table]};
}

int transaction_sum(const struct transaction *transaction, enum table table, uint64_t *sum)
{
    MDB_val value;
    int code = get_raw(transaction, TABLE_META, sum_key(table), &value);

    /* It is written as a seal is. */
    *sum = code ? 0 : seal_on(value);
    return code == MDB_NOTFOUND ? 0 : code;
}

int transaction_update_sums(struct transaction *transaction)
{
    int code = 0;

    for (enum table table = TABLE_META + 1; !code && table < TABLE_COUNT; table++) {
        uint64_t sum;

        if (!transaction->sum_changes[table] || (code = transaction_sum(transaction, table, &sum)))
            continue;
        sum = GUINT64_TO_LE(sum + transaction->sum_changes[table]);
        code = put_raw(transaction, TABLE_META, sum_key(table), (MDB_val){sizeof sum, &sum});
    }
    return code;
}

static int count_use(struct transaction *transaction, const struct write *write)
{
    g_autoptr(GBytes) stored = NULL;
    int code = get(transaction, TABLE_BLOB_USES, write->key, &stored);
    uint64_t before = stored ? key_number(stored) : 0;
    bool gained = write->kind == WRITE_USE_BLOB;
    g_autoptr(GBytes) after = key_from_number(gained ? before + 1 : before - 1);

    if (code)
        return code;
    if (!gained && before <= 1)
        return erase(transaction, TABLE_BLOB_USES, write->key)
                 ?: erase(transaction, TABLE_BLOBS, write->key);
    if (!before && write->value)
        code = put(transaction, TABLE_BLOBS, write->key, write->value);
    return code ?: put(transaction, TABLE_BLOB_USES, write->key, after);
}

/* The index by time has the time and the job's key as its key, and the job's key as its value. */
static int archive(struct transaction *transaction, const struct write *write)
{
    g_autoptr(GBytes) stored = NULL;
    int code = get(transaction, TABLE_JOBS, write->key, &stored);

    if (!stored)
        return code;

    GByteArray *both = g_bytes_unref_to_array(key_from_number((uint64_t)write->time));
    g_autoptr(GBytes) timed_key = g_byte_array_free_to_bytes(g_byte_array_append(
        both, g_bytes_get_data(write->key, NULL), (guint)g_bytes_get_size(write->key)));

    return put(transaction, TABLE_HISTORY, write->key, stored)
        ?: put(transaction, TABLE_HISTORY_BY_TIME, timed_key, write->key)
        ?: erase(transaction, TABLE_JOBS, write->key);
}

static int prune_history(struct transaction *transaction, int64_t before)
{
    MDB_cursor *cursor = NULL;
    int code =
        mdb_cursor_open(transaction->txn, transaction->tables[TABLE_HISTORY_BY_TIME], &cursor);

    for (int pruned = 0; !code && pruned < PRUNED_AT_ONCE; pruned++) {
        MDB_val key;
        MDB_val value;

        if ((code = mdb_cursor_get(cursor, &key, &value, MDB_FIRST))
            || (code = unseal(key, &value) ? 0 : CODE_BAD_SEAL))
            break;

        g_autoptr(GBytes) timed_key = g_bytes_new(key.mv_data, key.mv_size);
        g_autoptr(GBytes) job_key = g_bytes_new(value.mv_data, value.mv_size);

        if ((int64_t)key_number(timed_key) >= before)
            break;
        code = erase(transaction, TABLE_HISTORY, job_key)
                 ?: erase(transaction, TABLE_HISTORY_BY_TIME, timed_key);
    }
    if (cursor)
        mdb_cursor_close(cursor);
    return code == MDB_NOTFOUND ? 0 : code;
}

int transaction_write(struct transaction *transaction, const struct write *write)
{
    switch (write->kind) {
    case WRITE_PUT:
        return put(transaction, write->table, write->key, write->value);
    case WRITE_DELETE:
        return erase(transaction, write->table, write->key);
    case WRITE_USE_BLOB:
    case WRITE_RELEASE_BLOB:
        return count_use(transaction, write);
    case WRITE_ARCHIVE:
        return archive(transaction, write);
    case WRITE_PRUNE_HISTORY:
        return prune_history(transaction, write->time);
    }
    g_assert_not_reached();
}

static int take_found(const struct transaction *transaction, struct read *read, MDB_val key,
                      MDB_val value, size_t *bytes)
{
    if (!unseal(key, &value))
        return CODE_BAD_SEAL;

    bool is_index = read->table == TABLE_HISTORY_BY_TIME;
    MDB_val own_key = is_index ? value : key;
    int code = is_index ? get_raw(transaction, TABLE_HISTORY, own_key, &value) : 0;

    if (code)
        return code == MDB_NOTFOUND ? 0 : code;
    g_ptr_array_add(read->keys, g_bytes_new(own_key.mv_data, own_key.mv_size));
    g_ptr_array_add(read->values, g_bytes_new(value.mv_data, value.mv_size));
    *bytes += value.mv_size;
    return 0;
}

/* A key that LMDB cannot take, as from a forged cursor, finds nothing. */
static int scan(const struct transaction *transaction, struct read *read)
{
    const MDB_val from = value_of(read->key);
    MDB_val key = from;
    MDB_val value;
    MDB_cursor *cursor = NULL;
    size_t bytes = 0;
    int code = mdb_cursor_open(transaction->txn, transaction->tables[read->table], &cursor)
                 ?: mdb_cursor_get(cursor, &key, &value, MDB_SET_RANGE);

    while (!code && MIN(key.mv_size, from.mv_size) >= read->prefix_size
           && memcmp(key.mv_data, from.mv_data, read->prefix_size) == 0) {
        if (read->keys->len == read->limit
            || (read->limit != SCAN_ALL && bytes > MOST_SCANNED_BYTES)) {
            read->next = g_bytes_new(key.mv_data, key.mv_size);
            break;
        }
        code = take_found(transaction, read, key, value, &bytes)
                 ?: mdb_cursor_get(cursor, &key, &value, MDB_NEXT);
    }
    if (cursor)
        mdb_cursor_close(cursor);
    return code == MDB_NOTFOUND || code == MDB_BAD_VALSIZE ? 0 : code;
}

int transaction_read(const struct transaction *transaction, struct read *read)
{
    if (read->keys)
        return scan(transaction, read);

    int code = get(transaction, read->table, read->key, &read->value);

    if (!code && !read->value && read->table == TABLE_JOBS)
        return get(transaction, TABLE_HISTORY, read->key, &read->value);
    return code;
}
