#include "server/world/journal.h"

#include <string.h>

static guint hash_entry(const void *entry)
{
    return g_str_hash(((const struct journal_entry *)entry)->name);
}

static gboolean name_same_object(const void *a, const void *b)
{
    const struct journal_entry *x = a;
    const struct journal_entry *y = b;

    return x->kind == y->kind && g_str_equal(x->name, y->name);
}

static int compare_serials(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;

    return (x > y) - (x < y);
}

struct journal *journal_new(void)
{
    struct journal journal = {g_tree_new(compare_serials),
                              g_hash_table_new_full(hash_entry, name_same_object, g_free, NULL)};

    return g_memdup2(&journal, sizeof journal);
}

void journal_free(struct journal *journal)
{
    g_tree_unref(journal->by_serial);
    g_hash_table_unref(journal->entries);
    g_free(journal);
}

static void forget(struct journal *journal, const struct journal_entry *entry)
{
    g_tree_remove(journal->by_serial, &entry->serial);
    g_hash_table_remove(journal->entries, entry);
}

void journal_note(struct journal *journal, enum object_kind kind, const char *name,
                  const char *user)
{
    if (!journal)
        return;

    size_t size = strlen(name) + 1;
    struct journal_entry *entry = g_malloc(sizeof *entry + size);

    *entry = (struct journal_entry){++journal->latest, kind, user};
    memcpy(entry->name, name, size);

    const struct journal_entry *displaced = g_hash_table_lookup(journal->entries, entry);

    if (!displaced && g_hash_table_size(journal->entries) == JOURNAL_LENGTH) {
        displaced = journal_after(journal, 0);
        journal->forgotten = displaced->serial;
    }
    if (displaced)
        forget(journal, displaced);
    g_hash_table_add(journal->entries, entry);
    g_tree_insert(journal->by_serial, &entry->serial, entry);
}

const struct journal_entry *journal_after(const struct journal *journal, uint64_t serial)
{
    GTreeNode *node = g_tree_upper_bound(journal->by_serial, &serial);

    return node ? g_tree_node_value(node) : NULL;
}
