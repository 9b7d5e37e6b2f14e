#include "server/sched/blocks.h"

#include <string.h>

#include "lib/model/request.h"
#include "server/sched/pool.h"

static void count_block(struct block *block)
{
    guint load = load_of(block->rows);

    for (guint order = block->cpus ? size_class(block->cpus) + 1 : 0; order-- > 0;)
        block->least_load[order] = (uint8_t)MIN(block->least_load[order], load);
}

bool site_rows_of_run(const struct site *site, guint first, guint count, row_set *rows)
{
    *rows = 0;
    for (guint cpu = first; cpu < first + count; cpu++) {
        if (site->closed[cpu])
            return false;
        *rows |= site->columns[cpu];
    }
    return true;
}

static struct block no_block(void)
{
    struct block block = {0};

    memset(block.least_load, NO_BLOCK, sizeof block.least_load);
    return block;
}

/* Runs are joined in pairs, size after size. One with a closed CPU counts as taken in every row. */
static void count_runs(struct block *block, const struct site *site)
{
    g_autofree row_set *runs = g_new(row_set, site->cpu_count);

    for (guint cpu = 0; cpu < site->cpu_count; cpu++)
        runs[cpu] = site->closed[cpu] ? ~(row_set)0 : site->columns[cpu];
    for (size_t order = 0, count = site->cpu_count; count > 0; order++, count /= 2) {
        for (size_t i = 0; i < count; i++)
            if (!i || runs[i] != runs[i - 1])
                block->least_load[order] = (uint8_t)MIN(block->least_load[order], load_of(runs[i]));
        for (size_t i = 0; i < count / 2; i++)
            runs[i] = runs[2 * i] | runs[2 * i + 1];
    }
}

static struct block block_of_site(const struct site *site)
{
    struct block block = no_block();
    uint16_t taken[MOST_ROWS] = {0};

    for (guint cpu = 0; cpu < site->cpu_count; cpu++) {
        if (site->closed[cpu])
            continue;
        block.cpus++;
        block.rows |= site->columns[cpu];
        for (row_set rest = site->columns[cpu]; rest; rest &= rest - 1)
            taken[__builtin_ctzll(rest)]++;
    }
    if (!block.cpus)
        return block;
    block.open_sites = 1;
    block.most_room = site->room;
    for (guint row = 0; row < MOST_ROWS; row++)
        block.most_free[row] = (uint16_t)(block.cpus - taken[row]);
    count_block(&block);
    count_runs(&block, site);
    return block;
}

static void join_halves(struct blocks *blocks, size_t index)
{
    const struct block *a = &blocks->tree[2 * index];
    const struct block *b = a + 1;
    struct block whole = {false, a->rows | b->rows, a->cpus + b->cpus,
                          a->open_sites + b->open_sites};

    for (int metric = 0; metric < METRIC_COUNT; metric++)
        whole.most_room.of[metric] = MAX(a->most_room.of[metric], b->most_room.of[metric]);
    for (guint order = 0; order < SIZE_CLASSES; order++)
        whole.least_load[order] = MIN(a->least_load[order], b->least_load[order]);
    for (guint row = 0; row < MOST_ROWS; row++)
        whole.most_free[row] = MAX(a->most_free[row], b->most_free[row]);
    count_block(&whole);
    blocks->tree[index] = whole;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp((*(struct site *const *)a)->labels[0], (*(struct site *const *)b)->labels[0]);
}

static void index_labels(struct blocks *blocks, const struct site *site)
{
    for (char **label = site->labels; *label; label++) {
        GArray *positions = g_hash_table_lookup(blocks->by_label, *label);

        if (!positions)
            g_hash_table_insert(blocks->by_label, *label,
                                positions = g_array_new(FALSE, FALSE, sizeof(guint)));
        g_array_append_val(positions, site->position);
    }
}

struct blocks *blocks_new(GHashTable *sites)
{
    struct blocks *blocks = g_new(struct blocks, 1);

    *blocks = (struct blocks){g_ptr_array_new(), 1U << size_class(g_hash_table_size(sites)),
                              .by_label = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                                (GDestroyNotify)g_array_unref)};
    SET_FOREACH (struct site, site, sites)
        g_ptr_array_add(blocks->sites, site);
    g_ptr_array_sort(blocks->sites, compare_names);
    blocks->tree = g_new(struct block, 2 * (gsize)blocks->width);
    for (guint position = 0; position < blocks->width; position++) {
        struct site *site = position < blocks->sites->len ? blocks->sites->pdata[position] : NULL;

        blocks->tree[blocks->width + position] = site ? block_of_site(site) : no_block();
        if (site) {
            site->position = position;
            index_labels(blocks, site);
        }
    }
    for (size_t index = blocks->width - 1; index > 0; index--)
        join_halves(blocks, index);
    return blocks;
}

void blocks_free(struct blocks *blocks)
{
    g_hash_table_unref(blocks->by_label);
    g_ptr_array_unref(blocks->sites);
    g_free(blocks->tree);
    g_free(blocks);
}

void blocks_note_change(struct blocks *blocks, const struct site *site)
{
    for (size_t index = blocks->width + site->position; index && !blocks->tree[index].is_stale;
         index /= 2)
        blocks->tree[index].is_stale = true;
}

static void refresh(struct blocks *blocks, size_t index)
{
    if (!blocks->tree[index].is_stale)
        return;
    if (index >= blocks->width) {
        blocks->tree[index] = block_of_site(blocks->sites->pdata[index - blocks->width]);
        return;
    }
    refresh(blocks, 2 * index);
    refresh(blocks, 2 * index + 1);
    join_halves(blocks, index);
}

void blocks_refresh(struct blocks *blocks)
{
    refresh(blocks, 1);
}

static int compare_to_span(const void *key, const void *element)
{
    const struct span *span = key;
    guint position = *(const guint *)element;

    return position < span->first ? 1 : position >= span->first + span->width ? -1 : 0;
}

static bool span_has_label(const struct blocks *blocks, struct span span, const char *label)
{
    if (label_is_choice(label))
        return span.width > 1
            || (span.first < blocks->sites->len
                && labels_meet(((const struct site *)blocks->sites->pdata[span.first])->labels,
                               label));

    const GArray *positions = g_hash_table_lookup(blocks->by_label, label);

    return positions
        && bsearch(&span, positions->data, positions->len, sizeof(guint), compare_to_span);
}

bool blocks_have_labels(const struct blocks *blocks, struct span span, char *const *labels)
{
    for (; *labels; labels++)
        if (!span_has_label(blocks, span, *labels))
            return false;
    return true;
}
