/* New stores, empty or copied, and putting them in place. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "server/store/environment.h"
#include "server/store/seal.h"

#define COPIED_AT_ONCE (8 << 20)
#define MOST_WRITES_AT_ONCE 65536

static void put_meta(struct batch *batch, const char *name, uint64_t number)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, number);

    batch_write(batch,
                (struct write){WRITE_PUT, TABLE_META, key_from_text(name), key_from_text(text)});
}

static bool new_incarnation(uint64_t *incarnation, GError **error)
{
    if (getrandom(incarnation, sizeof *incarnation, 0) != sizeof *incarnation)
        return fail_errno(error, "cannot get random numbers");
    *incarnation >>= 1;
    return true;
}

static int begin_store(struct store *store, const char *path, unsigned flags, struct batch *first)
{
    put_meta(first, META_FORMAT, STORE_FORMAT);
    put_meta(first, META_INCARNATION, store->incarnation);
    return environment_open(store, path, flags)
             ?: environment_open_tables(store, TABLE_COUNT, MDB_CREATE);
}

static bool sync_folder(const char *path, GError **error)
{
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, path);

    return (folder >= 0 && fsync(folder) == 0) || fail_errno(error, "cannot sync %s", path);
}

bool store_move(const char *from, const char *to, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(to);

    return sync_folder(from, error)
        && (rename(from, to) == 0 || fail_errno(error, "cannot move %s to %s", from, to))
        && sync_folder(parent, error);
}

char *store_set_aside(const char *folder, GError **error)
{
    g_autofree char *aside =
        g_strdup_printf("%s.replaced-%" G_GINT64_FORMAT, folder, g_get_real_time() / 1000);

    if (rename(folder, aside) == 0)
        return g_steal_pointer(&aside);
    fail_errno(error, "cannot move %s aside", folder);
    return NULL;
}

bool store_create(const char *folder, struct batch *first, GError **error)
{
    g_autofree char *draft = g_strconcat(folder, ".new", NULL);
    g_autoptr(Store) store = store_new(draft);

    remove_tree_at(AT_FDCWD, draft);
    return new_incarnation(&store->incarnation, error) && make_folder(draft, 0700, error)
        && store_succeeded(
               store, begin_store(store, draft, 0, first) ?: environment_carry_out(store, first),
               "make", error)
        && store_move(draft, folder, error);
}

struct copying {
    struct store *copy;
    struct batch *batch;
    int code; /* the copy's trouble, as against the original's */
};

static bool flush(struct copying *copying)
{
    copying->code = environment_carry_out(copying->copy, copying->batch);
    batch_free(copying->batch);
    copying->batch = batch_new();
    return !copying->code;
}

static bool copy_record(void *context, enum table table, GBytes *key, GBytes *value, GError **error)
{
    struct copying *copying = context;
    struct batch *batch = copying->batch;

    batch_write(
        batch, (struct write){WRITE_PUT, table,
                              g_bytes_new(g_bytes_get_data(key, NULL), g_bytes_get_size(key)),
                              g_bytes_new(g_bytes_get_data(value, NULL), g_bytes_get_size(value))});
    return (batch->bytes < COPIED_AT_ONCE && batch->writes->len < MOST_WRITES_AT_ONCE)
        || flush(copying) || fail(error, PBSE_SYSTEM, "the copy cannot be written");
}

static bool copy_tables(struct store *store, struct copying *copying, GError **error)
{
    g_autoptr(GError) cause = NULL;

    for (enum table table = TABLE_META + 1; !cause && !copying->code && table < TABLE_COUNT;
         table++)
        store_load(store, table, copy_record, copying, &cause);
    if (!cause || copying->code)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

/* Record by record: LMDB's own ways either hold up the server's commits or fault on damage. */
bool store_copy_and_close(struct store *store, const char *file, const char *name,
                          enum copy_kind kind, GError **error)
{
    g_autoptr(Store) copy = store_new(name);
    struct copying copying = {copy, batch_new()};

    copy->is_draft = true;
    copy->incarnation = store->incarnation;
    if (kind == COPY_BACKUP)
        put_meta(copying.batch, META_COPIED_AT,
                 (uint64_t)MAX(g_get_real_time() / G_USEC_PER_SEC, 1));

    bool read = store_verify(store, error)
             && (kind == COPY_BACKUP || new_incarnation(&copy->incarnation, error));

    if (read)
        copying.code =
            begin_store(copy, file, MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC, copying.batch);
    read = read && copy_tables(store, &copying, error);
    store_close(store);
    if (read && !copying.code && flush(&copying))
        copying.code = mdb_env_sync(copy->env, true);
    batch_free(copying.batch);
    return read && store_succeeded(copy, copying.code, "write", error);
}
