#include "server/sched/waitlist.h"

struct waitlist {
    GHashTable *cohorts; /* by key */
    GSequence *untried;
    GSequence *blocked;
    bool retry_blocked;
};

static int compare_waiters(const void *a, const void *b, void *unused)
{
    const struct waiter *x = a;
    const struct waiter *y = b;

    if (x->priority != y->priority)
        return x->priority > y->priority ? -1 : 1;
    return (x->rank > y->rank) - (x->rank < y->rank)
             ?: (x->index > y->index) - (x->index < y->index);
}

static struct waiter *first_of(const struct cohort *cohort)
{
    return g_sequence_get(g_sequence_get_begin_iter(cohort->waiters));
}

static int compare_across_queues(const struct waiter *x, const struct waiter *y)
{
    if (*x->cohort->queue_priority != *y->cohort->queue_priority)
        return *x->cohort->queue_priority > *y->cohort->queue_priority ? -1 : 1;
    return compare_waiters(x, y, NULL);
}

bool waiter_precedes(const struct waiter *a, const struct waiter *b)
{
    return compare_across_queues(a, b) < 0;
}

static int compare_cohorts(const void *a, const void *b, void *unused)
{
    return compare_across_queues(first_of(a), first_of(b));
}

static void free_cohort(void *data)
{
    struct cohort *cohort = data;

    g_sequence_free(cohort->waiters);
    request_free(cohort->request);
    g_free(cohort->reason);
    g_free(cohort->key);
    g_free(cohort);
}

struct waitlist *waitlist_new(void)
{
    struct waitlist list = {
        .cohorts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_cohort),
        .untried = g_sequence_new(NULL),
        .blocked = g_sequence_new(NULL),
    };

    return g_memdup2(&list, sizeof list);
}

void waitlist_free(struct waitlist *list)
{
    g_sequence_free(list->untried);
    g_sequence_free(list->blocked);
    g_hash_table_unref(list->cohorts);
    g_free(list);
}

static void move_to(struct cohort *cohort, GSequence *sequence)
{
    if (cohort->place)
        g_sequence_remove(cohort->place);
    cohort->place = g_sequence_insert_sorted(sequence, cohort, compare_cohorts, NULL);
}

void waitlist_add(struct waitlist *list, struct waiter *waiter, const char *party,
                  const int *queue_priority, struct request *request)
{
    g_autofree char *shape = request_key(request);
    g_autofree char *key = g_strconcat(party, "\n", shape, NULL);
    struct cohort *cohort = g_hash_table_lookup(list->cohorts, key);

    if (cohort) {
        request_free(request);
    } else {
        cohort = g_new(struct cohort, 1);
        *cohort =
            (struct cohort){g_steal_pointer(&key), request, queue_priority, g_sequence_new(NULL)};
        g_hash_table_insert(list->cohorts, cohort->key, cohort);
    }
    waiter->cohort = cohort;
    waiter->place = g_sequence_insert_sorted(cohort->waiters, waiter, compare_waiters, NULL);
    if (waiter == first_of(cohort))
        move_to(cohort, list->untried);
}

void waitlist_remove(struct waitlist *list, struct waiter *waiter)
{
    struct cohort *cohort = g_steal_pointer(&waiter->cohort);
    bool was_first = waiter == first_of(cohort);

    g_sequence_remove(waiter->place);
    if (g_sequence_is_empty(cohort->waiters)) {
        g_sequence_remove(cohort->place);
        g_hash_table_remove(list->cohorts, cohort->key);
    } else if (was_first) {
        move_to(cohort, list->untried);
    }
}

void waitlist_unblock(struct waitlist *list)
{
    list->retry_blocked = true;
}

bool waitlist_has_untried(const struct waitlist *list)
{
    return !g_sequence_is_empty(list->untried);
}

void waitlist_reorder(struct waitlist *list)
{
    g_sequence_sort(list->untried, compare_cohorts, NULL);
    g_sequence_sort(list->blocked, compare_cohorts, NULL);
}

static struct cohort *cohort_at(GSequenceIter *place)
{
    return g_sequence_iter_is_end(place) ? NULL : g_sequence_get(place);
}

/* Merges the two sequences. A cohort that becomes blocked on the way sorts before the cursor, and
 * so is not offered twice. */
void waitlist_pass(struct waitlist *list,
                   enum offer_result (*offer)(void *context, struct waiter *waiter), void *context)
{
    GSequenceIter *cursor = list->retry_blocked ? g_sequence_get_begin_iter(list->blocked)
                                                : g_sequence_get_end_iter(list->blocked);

    list->retry_blocked = false;
    for (;;) {
        struct cohort *untried = cohort_at(g_sequence_get_begin_iter(list->untried));
        struct cohort *blocked = cohort_at(cursor);
        bool retrying = blocked && (!untried || compare_cohorts(blocked, untried, NULL) < 0);
        struct cohort *next = retrying ? blocked : untried;

        if (!next)
            return;
        if (retrying)
            cursor = g_sequence_iter_next(cursor);

        enum offer_result result = offer(context, first_of(next));

        if (result == OFFER_NO_ROOM)
            return;
        if (result == OFFER_BLOCKED && !retrying)
            move_to(next, list->blocked);
    }
}
