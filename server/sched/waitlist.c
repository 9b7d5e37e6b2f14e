#include "server/sched/waitlist.h"

#include <inttypes.h>

struct waitlist {
    struct standing (*appraise)(void *context, struct waiter *waiter);
    void *context;
    GHashTable *cohorts; /* by key */
    GSequence *untried;
    GSequence *blocked;
    bool retry_blocked;
    bool has_news;
    /* During a pass. */
    struct cohort *offered;
    GSequenceIter *cursor; /* the next blocked cohort to try */
};

static int compare_waiters(const void *a, const void *b, void *unused)
{
    const struct waiter *x = a;
    const struct waiter *y = b;

    return (x->since > y->since) - (x->since < y->since)
             ?: (x->rank > y->rank) - (x->rank < y->rank)
             ?: (x->index > y->index) - (x->index < y->index);
}

static struct waiter *first_of(const struct cohort *cohort)
{
    return g_sequence_get(g_sequence_get_begin_iter(cohort->waiters));
}

static int compare_cohorts(const void *a, const void *b, void *unused)
{
    const struct standing *x = &((const struct cohort *)a)->standing;
    const struct standing *y = &((const struct cohort *)b)->standing;

    return (x->tier < y->tier) - (x->tier > y->tier)
             ?: (x->priority < y->priority) - (x->priority > y->priority)
             ?: compare_waiters(first_of(a), first_of(b), NULL);
}

bool waiter_precedes(const struct waiter *a, const struct waiter *b)
{
    return compare_cohorts(a->cohort, b->cohort, NULL) < 0;
}

static struct cohort *cohort_new(char *key, struct demand demand)
{
    struct cohort cohort = {key, demand, .waiters = g_sequence_new(NULL)};

    return g_memdup2(&cohort, sizeof cohort);
}

static void free_cohort(void *data, void *unused)
{
    struct cohort *cohort = data;

    g_sequence_free(cohort->waiters);
    request_free(cohort->demand.request);
    g_free(cohort->reason);
    g_free(cohort->key);
    g_free(cohort);
}

struct waitlist *waitlist_new(struct standing (*appraise)(void *context, struct waiter *waiter),
                              void *context)
{
    struct waitlist list = {appraise, context, g_hash_table_new(g_str_hash, g_str_equal),
                            g_sequence_new(NULL), g_sequence_new(NULL)};

    return g_memdup2(&list, sizeof list);
}

void waitlist_free(struct waitlist *list)
{
    g_sequence_foreach(list->untried, free_cohort, NULL);
    g_sequence_foreach(list->blocked, free_cohort, NULL);
    g_sequence_free(list->untried);
    g_sequence_free(list->blocked);
    g_hash_table_unref(list->cohorts);
    g_free(list);
}

static void take_out(struct waitlist *list, struct cohort *cohort)
{
    if (cohort->place && cohort->place == list->cursor)
        list->cursor = g_sequence_iter_next(list->cursor);
    g_clear_pointer(&cohort->place, g_sequence_remove);
}

static void move_to(struct waitlist *list, struct cohort *cohort, GSequence *sequence)
{
    take_out(list, cohort);
    cohort->place = g_sequence_insert_sorted(sequence, cohort, compare_cohorts, NULL);
}

static void appraise_cohort(void *cohort, void *data)
{
    const struct waitlist *list = data;

    ((struct cohort *)cohort)->standing = list->appraise(list->context, first_of(cohort));
}

static void note_new_first(struct waitlist *list, struct cohort *cohort)
{
    appraise_cohort(cohort, list);
    move_to(list, cohort, list->untried);
    list->has_news = true;
}

static void join(struct cohort *cohort, struct waiter *waiter)
{
    waiter->cohort = cohort;
    waiter->place = g_sequence_insert_sorted(cohort->waiters, waiter, compare_waiters, NULL);
}

void waitlist_add(struct waitlist *list, struct waiter *waiter, const char *party,
                  struct demand demand)
{
    g_autofree char *shape = request_key(demand.request);
    g_autofree char *key =
        g_strdup_printf("%s\n%s\n%" PRId64 " %d %d", party, shape, demand.walltime_s,
                        demand.priority, demand.system_priority);
    struct cohort *cohort = g_hash_table_lookup(list->cohorts, key);

    if (cohort) {
        request_free(demand.request);
    } else {
        cohort = cohort_new(g_steal_pointer(&key), demand);
        g_hash_table_insert(list->cohorts, cohort->key, cohort);
    }
    join(cohort, waiter);
    if (waiter == first_of(cohort))
        note_new_first(list, cohort);
}

static void close_cohort(struct waitlist *list, struct cohort *cohort)
{
    if (cohort->key)
        g_hash_table_remove(list->cohorts, cohort->key);
    g_clear_pointer(&cohort->key, g_free);
}

void waitlist_remove(struct waitlist *list, struct waiter *waiter)
{
    struct cohort *cohort = g_steal_pointer(&waiter->cohort);
    bool was_first = waiter == first_of(cohort);

    g_sequence_remove(waiter->place);
    if (was_first && cohort == list->offered)
        list->offered = NULL;
    if (g_sequence_is_empty(cohort->waiters)) {
        take_out(list, cohort);
        close_cohort(list, cohort);
        free_cohort(cohort, NULL);
    } else if (was_first) {
        note_new_first(list, cohort);
    }
}

void waitlist_set_apart(struct waitlist *list, struct waiter *waiter)
{
    struct cohort *old = waiter->cohort;

    if (g_sequence_get_length(old->waiters) > 1) {
        struct cohort *own = cohort_new(NULL, old->demand);

        own->demand.request = request_copy(old->demand.request);
        waitlist_remove(list, waiter);
        join(own, waiter);
        appraise_cohort(own, list);
    }
    close_cohort(list, waiter->cohort);
    move_to(list, waiter->cohort, list->blocked);
}

void waitlist_unblock(struct waitlist *list)
{
    if (list->offered)
        list->cursor = g_sequence_search(list->blocked, list->offered, compare_cohorts, NULL);
    else
        list->retry_blocked = true;
}

bool waitlist_is_unblocked(const struct waitlist *list)
{
    return list->retry_blocked;
}

bool waitlist_has_jobs(const struct waitlist *list)
{
    return waitlist_has_untried(list) || !g_sequence_is_empty(list->blocked);
}

bool waitlist_has_untried(const struct waitlist *list)
{
    return !g_sequence_is_empty(list->untried);
}

bool waitlist_has_news(const struct waitlist *list)
{
    return list->has_news || list->retry_blocked;
}

guint waitlist_reorder(struct waitlist *list)
{
    GSequence *both[] = {list->untried, list->blocked};
    guint count = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        g_sequence_foreach(both[i], appraise_cohort, list);
        g_sequence_sort(both[i], compare_cohorts, NULL);
        count += (guint)g_sequence_get_length(both[i]);
    }
    return count;
}

static struct cohort *cohort_at(GSequenceIter *place)
{
    return g_sequence_iter_is_end(place) ? NULL : g_sequence_get(place);
}

struct waiter *waitlist_find(const struct waitlist *list,
                             bool (*is_wanted)(void *context, struct waiter *waiter), void *context)
{
    for (GSequenceIter *at = g_sequence_get_begin_iter(list->untried); cohort_at(at);
         at = g_sequence_iter_next(at))
        if (!is_wanted || is_wanted(context, first_of(cohort_at(at))))
            return first_of(cohort_at(at));
    return NULL;
}

/* Merges the two sequences. A cohort that becomes blocked on the way sorts before the cursor, and
 * so is not offered twice. */
bool waitlist_pass(struct waitlist *list,
                   enum offer_result (*offer)(void *context, struct waiter *waiter), void *context)
{
    enum offer_result result = OFFER_BLOCKED;

    list->cursor = list->retry_blocked ? g_sequence_get_begin_iter(list->blocked)
                                       : g_sequence_get_end_iter(list->blocked);
    list->retry_blocked = false;
    while (result != OFFER_NO_ROOM) {
        struct cohort *untried = cohort_at(g_sequence_get_begin_iter(list->untried));
        struct cohort *blocked = cohort_at(list->cursor);
        bool retrying = blocked && (!untried || compare_cohorts(blocked, untried, NULL) < 0);
        struct cohort *next = list->offered = retrying ? blocked : untried;

        if (!next)
            break;
        if (retrying)
            list->cursor = g_sequence_iter_next(list->cursor);
        do
            result = offer(context, first_of(next));
        while (result == OFFER_AGAIN);
        if (result == OFFER_BLOCKED && !retrying)
            move_to(list, next, list->blocked);
    }
    list->offered = NULL;
    list->cursor = NULL;
    list->has_news = false;
    return result != OFFER_NO_ROOM;
}
