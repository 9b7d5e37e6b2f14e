#include "server/sched/consumers.h"

#include <math.h>
#include <string.h>

static struct consumer *consumer_new(struct consumers *tree, const char *name)
{
    struct consumer consumer = {g_strdup(name), tree, .ratio = AMOUNT_ONE,
                                .first_rank = NOBODY_WAITS};

    for (int metric = 0; metric < METRIC_COUNT; metric++)
        consumer.limit.of[metric] = INT64_MAX;
    return g_memdup2(&consumer, sizeof consumer);
}

static void consumer_free(void *data)
{
    struct consumer *consumer = data;

    g_clear_pointer(&consumer->contenders, g_sequence_free);
    g_clear_pointer(&consumer->waitlist, waitlist_free);
    g_free(consumer->name);
    g_free(consumer);
}

void consumers_init(struct consumers *tree, void *owner)
{
    *tree = (struct consumers){
        owner,
        .branches = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, consumer_free),
        .by_last_name = g_hash_table_new(g_str_hash, g_str_equal),
        .leaves = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, consumer_free),
        .eras = {1, 1},
    };
    consumers_fell(tree);
}

void consumers_clear(struct consumers *tree)
{
    g_hash_table_unref(tree->by_last_name);
    g_hash_table_unref(tree->branches);
    g_hash_table_unref(tree->leaves);
}

void consumers_fell(struct consumers *tree)
{
    g_hash_table_remove_all(tree->by_last_name);
    g_hash_table_remove_all(tree->branches);
    tree->root = consumers_branch(tree, "");
}

struct consumer *consumers_branch(struct consumers *tree, const char *path)
{
    struct consumer *branch = g_hash_table_lookup(tree->branches, path);

    if (branch)
        return branch;
    branch = consumer_new(tree, path);

    char *slash = strrchr(branch->name, '/');
    char *last_name = slash ? slash + 1 : branch->name;
    g_autofree char *above = g_strndup(path, slash ? (gsize)(slash - branch->name) : 0);

    branch->parent = *path ? consumers_branch(tree, above) : NULL;
    branch->contenders = g_sequence_new(NULL);
    g_hash_table_insert(tree->branches, branch->name, branch);
    if (!g_hash_table_contains(tree->by_last_name, last_name))
        g_hash_table_insert(tree->by_last_name, last_name, branch);
    return branch;
}

/* One division for each metric, so that equal fractions come out equal. */
static double largest_part(const struct consumer *consumer, int64_t ratio)
{
    const struct amounts *capacity = &consumer->tree->capacity;
    double largest = 0;

    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (consumer->used.of[metric] && capacity->of[metric] > 0)
            largest = MAX(largest, (double)consumer->used.of[metric]
                                       / ((double)capacity->of[metric] * (double)ratio));
    return largest;
}

double consumer_share(const struct consumer *consumer)
{
    return largest_part(consumer, 1);
}

static int compare_needs(const void *a, const void *b, void *unused)
{
    const struct consumer *x = a;
    const struct consumer *y = b;

    return (x->standing > y->standing) - (x->standing < y->standing)
             ?: (x->first_rank > y->first_rank) - (x->first_rank < y->first_rank);
}

static uint64_t first_rank_below(const struct consumer *branch)
{
    GSequenceIter *first = g_sequence_get_begin_iter(branch->contenders);

    return g_sequence_iter_is_end(first)
             ? NOBODY_WAITS
             : ((const struct consumer *)g_sequence_get(first))->first_rank;
}

static void put_in_order(struct consumer *consumer)
{
    for (; consumer->parent; consumer = consumer->parent) {
        g_clear_pointer(&consumer->place, g_sequence_remove);
        consumer->standing = consumer->ratio ? largest_part(consumer, consumer->ratio) : INFINITY;
        if (consumer->first_rank != NOBODY_WAITS)
            consumer->place = g_sequence_insert_sorted(consumer->parent->contenders, consumer,
                                                       compare_needs, NULL);
        consumer->parent->first_rank = first_rank_below(consumer->parent);
    }
}

static void add_use(struct consumer *consumer, const struct amounts *amounts, int sign)
{
    for (; consumer; consumer = consumer->parent)
        amounts_add(&consumer->used, amounts, sign);
}

static void attach(void *name, void *data, void *unused)
{
    struct consumer *leaf = data;
    const struct consumers *tree = leaf->tree;

    leaf->parent = g_hash_table_lookup(tree->branches, leaf->name + (*leaf->name == '/'))
                     ?: g_hash_table_lookup(tree->by_last_name, leaf->name) ?: tree->root;
    leaf->place = NULL;
    add_use(leaf->parent, &leaf->used, +1);
    put_in_order(leaf);
}

void consumers_attach_leaves(struct consumers *tree)
{
    g_hash_table_foreach(tree->leaves, attach, NULL);
}

struct consumer *consumers_leaf(struct consumers *tree, const char *name)
{
    struct consumer *leaf = g_hash_table_lookup(tree->leaves, name);

    if (!leaf) {
        leaf = consumer_new(tree, name);
        g_hash_table_insert(tree->leaves, leaf->name, leaf);
        attach(leaf->name, leaf, NULL);
    }
    return leaf;
}

void consumer_charge(struct consumer *leaf, const struct amounts *amounts, int sign)
{
    add_use(leaf, amounts, sign);
    put_in_order(leaf);
}

void consumer_set_first_rank(struct consumer *leaf, uint64_t rank)
{
    if (leaf->first_rank != rank) {
        leaf->first_rank = rank;
        put_in_order(leaf);
    }
    for (struct consumer *each = leaf; each; each = each->parent)
        memset(each->failed_in, 0, sizeof each->failed_in);
}

const struct consumer *consumer_stopping(const struct consumer *leaf, const struct amounts *more,
                                         bool now, enum metric *metric)
{
    for (const struct consumer *each = leaf; each; each = each->parent) {
        struct amounts left = each->limit;

        if (now)
            amounts_add(&left, &each->used, -1);
        *metric = each->ratio ? amounts_lack(&left, more) : NO_METRIC;
        if (!each->ratio || *metric != NO_METRIC)
            return each;
    }
    return NULL;
}

bool consumers_are_searched(const struct consumers *tree, enum purpose purpose)
{
    return tree->root->failed_in[purpose] == tree->eras[purpose];
}

void consumers_skip_search(struct consumers *tree, enum purpose purpose)
{
    tree->root->failed_in[purpose] = tree->eras[purpose];
}

struct search {
    enum purpose purpose;
    void *(*pick)(void *context, struct consumer *leaf);
    void *context;
};

static void *search_below(const struct search *search, struct consumer *consumer)
{
    uint64_t era = consumer->tree->eras[search->purpose];
    void *found = NULL;

    if (consumer->failed_in[search->purpose] == era)
        return NULL;
    if (!consumer->contenders)
        found = search->pick(search->context, consumer);
    else
        for (GSequenceIter *at = g_sequence_get_begin_iter(consumer->contenders);
             !found && !g_sequence_iter_is_end(at); at = g_sequence_iter_next(at))
            found = search_below(search, g_sequence_get(at));
    if (!found)
        consumer->failed_in[search->purpose] = era;
    return found;
}

void *consumers_search(struct consumers *tree, enum purpose purpose,
                       void *(*pick)(void *context, struct consumer *leaf), void *context)
{
    return search_below(&(struct search){purpose, pick, context}, tree->root);
}
