/* store-probe FOLDER TABLE ACTION: changes a store as the server would, so that its checksums stay
 * right and only its meaning is wrong. Records are numbered from 0, in the order of their keys.
 *
 *   count           prints how many records the table has
 *   delete N        deletes one
 *   copy FROM TO    gives one the value of another
 *   garble N        gives one a value that is no record
 *   churn N         adds N records of many sizes, and deletes them, in many commits */
#include <stdio.h>

#include "lib/base/say.h"
#include "lib/base/text.h"
#include "server/store/store.h"

static const char *const names[TABLE_COUNT] = {
    [TABLE_SETTINGS] = "settings", [TABLE_QUEUES] = "queues",       [TABLE_NODES] = "nodes",
    [TABLE_JOBS] = "jobs",         [TABLE_HISTORY] = "history",     [TABLE_BLOBS] = "blobs",
    [TABLE_TOKENS] = "tokens",     [TABLE_BLOB_USES] = "blob_uses",
};

static bool apply(struct store *store, struct write write, GError **error)
{
    struct batch *batch = batch_new();

    batch_write(batch, write);

    bool committed = store_commit(store, batch, error);

    batch_free(batch);
    return committed;
}

static bool churn(struct store *store, enum table table, guint count, GError **error)
{
    for (guint i = 0; i < 2 * count; i++) {
        size_t size = i * 2654435761U % 9000;
        struct write write = {i < count ? WRITE_PUT : WRITE_DELETE, table,
                              key_from_number(G_MAXUINT32 + (uint64_t)(i < count ? i : i - count))};

        write.value = i < count ? g_bytes_new_take(g_malloc0(size), size) : NULL;
        if (!apply(store, write, error))
            return false;
    }
    return true;
}

static GBytes *item(const GPtrArray *list, const char *index)
{
    guint64 number = g_ascii_strtoull(index, NULL, 10);

    g_assert(number < list->len);
    return g_bytes_ref(list->pdata[number]);
}

static bool act(struct store *store, const struct read *all, char **words, GError **error)
{
    struct write write = {WRITE_PUT, all->table};

    if (text_equal(words[0], "count"))
        return printf("%u\n", all->keys->len) > 0;
    if (text_equal(words[0], "churn"))
        return churn(store, all->table, (guint)g_ascii_strtoull(words[1], NULL, 10), error);
    write.key = item(all->keys, words[2] ?: words[1]);
    if (text_equal(words[0], "delete"))
        write.kind = WRITE_DELETE;
    else
        write.value = words[2] ? item(all->values, words[1]) : key_from_text("no record");
    return apply(store, write, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    enum table table = 0;

    g_assert(argc >= 4);
    g_set_prgname("store-probe");
    while (table < TABLE_COUNT && !text_equal(names[table], argv[2]))
        table++;
    g_assert(table < TABLE_COUNT);

    g_autoptr(Store) store = store_open(argv[1], &error);
    struct batch *batch = batch_new();
    const struct read *all = batch_scan(batch, table, g_bytes_new("", 1), 0, SCAN_ALL);
    bool done = store && store_commit(store, batch, &error) && act(store, all, argv + 3, &error);

    batch_free(batch);
    if (!done)
        say_error(error);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
