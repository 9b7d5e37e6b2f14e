#include "server/sched/pool.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/model/request.h"

struct pool {
    GSequence *all;
    GHashTable *by_label; /* a GSequence for each */
    struct amounts room;
};

static int64_t cpus_of(const struct host *host)
{
    return host->room.of[METRIC_CPUS];
}

static int compare_hosts(const void *a, const void *b, void *unused)
{
    const struct host *x = a;
    const struct host *y = b;

    if (cpus_of(x) != cpus_of(y))
        return cpus_of(x) < cpus_of(y) ? -1 : 1;
    return strverscmp(x->name, y->name);
}

static void free_host(void *data, void *unused)
{
    struct host *host = data;

    g_strfreev(host->labels);
    g_free(host->entries);
    g_free(host);
}

struct pool *pool_new(void)
{
    struct pool *pool = g_new0(struct pool, 1);

    pool->all = g_sequence_new(NULL);
    pool->by_label =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_sequence_free);
    return pool;
}

void pool_free(struct pool *pool)
{
    g_sequence_foreach(pool->all, free_host, NULL);
    g_sequence_free(pool->all);
    g_hash_table_unref(pool->by_label);
    g_free(pool);
}

static GSequence *index_for(struct pool *pool, const char *label)
{
    GSequence *index = g_hash_table_lookup(pool->by_label, label);

    if (!index)
        g_hash_table_insert(pool->by_label, g_strdup(label), index = g_sequence_new(NULL));
    return index;
}

struct host *pool_add(struct pool *pool, void *owner, const char *const *labels,
                      const struct amounts *room)
{
    struct host *host = g_new(struct host, 1);
    GStrv own = g_strdupv((char **)labels);

    *host =
        (struct host){own[0], owner, *room, own, g_new0(GSequenceIter *, g_strv_length(own) + 2)};
    host->entries[0] = g_sequence_insert_sorted(pool->all, host, compare_hosts, NULL);
    for (size_t i = 0; own[i]; i++)
        host->entries[i + 1] =
            g_sequence_insert_sorted(index_for(pool, own[i]), host, compare_hosts, NULL);
    amounts_add(&pool->room, room, 1);
    return host;
}

void pool_remove(struct pool *pool, struct host *host)
{
    for (GSequenceIter **entry = host->entries; *entry; entry++)
        g_sequence_remove(*entry);
    for (char **label = host->labels; *label; label++)
        if (g_sequence_is_empty(index_for(pool, *label)))
            g_hash_table_remove(pool->by_label, *label);
    amounts_add(&pool->room, &host->room, -1);
    free_host(host, NULL);
}

void pool_set_room(struct pool *pool, struct host *host, const struct amounts *room)
{
    amounts_add(&pool->room, &host->room, -1);
    amounts_add(&pool->room, room, 1);

    bool moves = cpus_of(host) != room->of[METRIC_CPUS];

    host->room = *room;
    for (GSequenceIter **entry = host->entries; moves && *entry; entry++)
        g_sequence_sort_changed(*entry, compare_hosts, NULL);
}

const struct amounts *pool_room(const struct pool *pool)
{
    return &pool->room;
}

/* The shortest index that holds every host with these labels, or NULL if there is no such host. */
static GSequence *shortest_index(const struct pool *pool, char *const *labels)
{
    GSequence *shortest = pool->all;

    for (; *labels; labels++) {
        GSequence *index =
            label_is_choice(*labels) ? pool->all : g_hash_table_lookup(pool->by_label, *labels);

        if (!index)
            return NULL;
        if (g_sequence_get_length(index) < g_sequence_get_length(shortest))
            shortest = index;
    }
    return shortest;
}

/* An index of just the hosts that a choice names, or NULL if it has a wildcard. */
static GSequence *index_of_choice(const struct pool *pool, const char *choice)
{
    if (strchr(choice, '*'))
        return NULL;

    g_auto(GStrv) names = g_strsplit(choice, "|", -1);
    GSequence *all = g_sequence_new(NULL);

    for (char **name = names; *name; name++) {
        GSequence *index = g_hash_table_lookup(pool->by_label, *name);

        for (GSequenceIter *at = index ? g_sequence_get_begin_iter(index) : NULL;
             at && !g_sequence_iter_is_end(at); at = g_sequence_iter_next(at))
            if (!g_sequence_lookup(all, g_sequence_get(at), compare_hosts, NULL))
                g_sequence_insert_sorted(all, g_sequence_get(at), compare_hosts, NULL);
    }
    return all;
}

bool labels_meet(char *const *labels, const char *wanted)
{
    if (!label_is_choice(wanted))
        return g_strv_contains((const char *const *)labels, wanted);

    g_auto(GStrv) patterns = g_strsplit(wanted, "|", -1);

    for (char **pattern = patterns; *pattern; pattern++)
        for (char *const *label = labels; *label; label++)
            if (strchr(*pattern, '*') ? text_matches(*pattern, *label)
                                      : strcmp(*pattern, *label) == 0)
                return true;
    return false;
}

static int compare_to_probe(const void *a, const void *b, void *probe)
{
    if (cpus_of(a) != cpus_of(b))
        return cpus_of(a) < cpus_of(b) ? -1 : 1;
    return a == probe ? -1 : 1;
}

static GSequenceIter *first_with_cpus(GSequence *index, int64_t cpus)
{
    struct host probe = {.room.of[METRIC_CPUS] = cpus};

    return g_sequence_search(index, &probe, compare_to_probe, &probe);
}

struct amounts lens_room(const struct lens *lens, void *owner, struct amounts room)
{
    if (lens && lens->narrow)
        lens->narrow(lens, owner, &room);
    return room;
}

struct ranked {
    double rank;
    struct host *host;
};

struct search {
    struct pool_search for_what;
    GArray *best; /* if the lens ranks them */
    int64_t looks;
    const char *met; /* one of the labels, which the index has seen to */
    GPtrArray *found;
};

static bool suits(const struct host *host, const struct search *search)
{
    for (char *const *label = search->for_what.labels; *label; label++)
        if (*label != search->met && !labels_meet(host->labels, *label))
            return false;
    if ((search->for_what.only_unused && host->in_use)
        || (search->for_what.only_open && host->is_closed)
        || !amounts_fit(&host->room, search->for_what.need))
        return false;

    struct amounts room = lens_room(search->for_what.lens, host->owner, host->room);

    return amounts_fit(&room, search->for_what.need) > 0;
}

static int compare_ranked(const struct lens *lens, const struct ranked *x, const struct ranked *y)
{
    return (x->rank > y->rank) - (x->rank < y->rank)
             ?: strverscmp(x->host->name, y->host->name) * (lens->last_first ? -1 : 1);
}

/* Keeps the best so far in order. Most hosts are worse than all of those. */
static void add_ranked(struct search *search, struct host *host)
{
    const struct lens *lens = search->for_what.lens;
    struct ranked new = {lens->rank(lens, host->owner), host};
    const struct ranked *best = (struct ranked *)search->best->data;
    guint low = 0;
    guint high = search->best->len;

    if (high == search->for_what.limit && compare_ranked(lens, &new, &best[high - 1]) > 0)
        return;
    while (low < high) {
        guint middle = (low + high) / 2;

        if (compare_ranked(lens, &best[middle], &new) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    g_array_insert_val(search->best, low, new);
    g_array_set_size(search->best, (guint)MIN(search->best->len, search->for_what.limit));
}

static void consider(struct search *search, struct host *host)
{
    search->looks++;
    if (!suits(host, search))
        return;
    if (search->best)
        add_ranked(search, host);
    else
        g_ptr_array_add(search->found, host);
}

static bool wants_more(const struct search *search)
{
    return search->found->len < search->for_what.limit;
}

static void collect(struct search *search, GSequenceIter *at, const GSequenceIter *end)
{
    for (; at != end && wants_more(search); at = g_sequence_iter_next(at))
        consider(search, g_sequence_get(at));
}

static void search_index(struct search *search, GSequence *index)
{
    GSequenceIter *first = first_with_cpus(index, search->for_what.need->of[METRIC_CPUS]);

    for (GSequenceIter *end = g_sequence_get_end_iter(index); end != first && wants_more(search);) {
        GSequenceIter *start =
            search->for_what.order == FULLEST_FIRST
                ? first
                : first_with_cpus(index, cpus_of(g_sequence_get(g_sequence_iter_prev(end))));

        collect(search, start, end);
        end = start;
    }
}

static void search_labels(struct search *search, const struct pool *pool, GSequence *index)
{
    g_autoptr(GSequence) chosen = NULL;

    for (char *const *label = search->for_what.labels; index == pool->all && !chosen && *label;
         label++)
        if (label_is_choice(*label) && (chosen = index_of_choice(pool, *label)))
            search->met = *label;
    search_index(search, chosen ?: index);
}

GPtrArray *pool_search(const struct pool *pool, struct pool_search for_what)
{
    const struct lens *lens = for_what.lens ?: &(const struct lens){0};
    g_autoptr(GArray) best = lens->rank ? g_array_new(FALSE, FALSE, sizeof(struct ranked)) : NULL;
    struct search search = {for_what, best, .found = g_ptr_array_new()};
    GSequence *index = shortest_index(pool, for_what.labels);

    if (index && lens->among && lens->among->len < (guint)g_sequence_get_length(index)) {
        for (guint i = 0; i < lens->among->len && wants_more(&search); i++)
            consider(&search, lens->among->pdata[i]);
    } else if (index) {
        search_labels(&search, pool, index);
    }
    for (guint i = 0; best && i < best->len; i++)
        g_ptr_array_add(search.found, g_array_index(best, struct ranked, i).host);
    if (lens->effort)
        *lens->effort += search.looks;
    return search.found;
}

GPtrArray *pool_find(const struct pool *pool, char *const *labels, const struct amounts *need,
                     enum pool_order order, int64_t limit)
{
    return pool_search(pool, (struct pool_search){labels, need, order, limit});
}
