#include "server/sched/waitlist.h"

#include "server/sched/shape.h"

/* Most of a reordering is waiting for memory. */
#define PREFETCHED 8

struct waitlist {
    struct standing (*appraise)(void *context, const struct cohort *cohort);
    void *context;
    bool groups_shapes;
    GHashTable *shapes;  /* by key */
    GHashTable *cohorts; /* the set of those that are open */
    /* Each cohort that does not follow is in one of these. A leader is blocked only with its shape.
     */
    GSequence *untried;
    GSequence *blocked;
    bool is_reordering;
    GQueue stale; /* the shapes whose followers have yet to be appraised anew */
    bool retry_blocked;
    bool has_news;
    /* During a pass, and from its pause to the next. */
    struct cohort *offered;
    GSequenceIter *cursor; /* the next blocked cohort to try */
    bool has_taken;
    bool is_outdated;
};

bool waiter_precedes(const struct waiter *a, const struct waiter *b)
{
    return compare_cohorts(a->cohort, b->cohort, NULL) < 0;
}

bool waitlist_has_blocked_shape(const struct waitlist *list, const struct waiter *waiter)
{
    return waiter->cohort->shape->leader == waiter->cohort
        && g_sequence_iter_get_sequence(waiter->cohort->place) == list->blocked;
}

static guint hash_cohort(const void *data)
{
    const struct cohort *cohort = data;

    return (g_direct_hash(cohort->shape) * 65599 + g_direct_hash(cohort->owner.party)) * 65599
         + (guint)cohort->owner.array;
}

static gboolean are_alike(const void *a, const void *b)
{
    const struct cohort *x = a;
    const struct cohort *y = b;

    return x->shape == y->shape && x->owner.party == y->owner.party
        && x->owner.array == y->owner.array;
}

static struct cohort *cohort_new(struct shape *shape, struct owner owner)
{
    struct cohort cohort = {shape, owner, .demand = &shape->need->demand};

    shape->cohort_count++;
    return g_memdup2(&cohort, sizeof cohort);
}

static void free_cohort(void *data, void *unused)
{
    struct cohort *cohort = data;

    members_clear(&cohort->members);
    g_free(cohort->reason);
    g_free(cohort);
}

struct waitlist *waitlist_new(struct standing (*appraise)(void *context,
                                                          const struct cohort *cohort),
                              void *context, bool groups_shapes)
{
    struct waitlist list = {appraise,
                            context,
                            groups_shapes,
                            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, shape_free),
                            g_hash_table_new(hash_cohort, are_alike),
                            g_sequence_new(NULL),
                            g_sequence_new(NULL)};

    return g_memdup2(&list, sizeof list);
}

static void free_followers(void *key, void *shape, void *unused)
{
    g_ptr_array_foreach(((struct shape *)shape)->followers, free_cohort, NULL);
}

void waitlist_free(struct waitlist *list)
{
    g_hash_table_foreach(list->shapes, free_followers, NULL);
    g_sequence_foreach(list->untried, free_cohort, NULL);
    g_sequence_foreach(list->blocked, free_cohort, NULL);
    g_sequence_free(list->untried);
    g_sequence_free(list->blocked);
    g_hash_table_unref(list->cohorts);
    g_hash_table_unref(list->shapes);
    g_free(list);
}

static void take_out(struct waitlist *list, struct cohort *cohort)
{
    if (cohort->place && cohort->place == list->cursor)
        list->cursor = g_sequence_iter_next(list->cursor);
    if (cohort->in_heap)
        shape_remove_follower(cohort->shape, cohort);
    g_clear_pointer(&cohort->place, g_sequence_remove);
}

static void move_to(struct waitlist *list, struct cohort *cohort, GSequence *sequence)
{
    take_out(list, cohort);
    cohort->place = g_sequence_insert_sorted(sequence, cohort, compare_cohorts, NULL);
}

/* If it leads, its first follower does from now on. */
static void resign(struct waitlist *list, const struct cohort *cohort)
{
    struct shape *shape = cohort->shape;

    if (shape->leader != cohort)
        return;
    shape->leader = shape_first_follower(shape);
    if (shape->leader)
        move_to(list, shape->leader, list->untried);
}

static void appraise_cohort(void *cohort, void *data)
{
    const struct waitlist *list = data;

    ((struct cohort *)cohort)->standing = list->appraise(list->context, cohort);
}

static void follow(struct waitlist *list, struct cohort *cohort)
{
    take_out(list, cohort);
    /* Its shape's step may be past. */
    if (list->is_reordering)
        appraise_cohort(cohort, list);
    shape_add_follower(cohort->shape, cohort);
}

/* Has it follow its shape's leader, or else lead from within the sequence. */
static void line_up(struct waitlist *list, struct cohort *cohort, GSequence *sequence)
{
    struct shape *shape = cohort->shape;

    if (shape->leader && compare_cohorts(shape->leader, cohort, NULL) < 0) {
        follow(list, cohort);
        return;
    }
    if (shape->leader && shape->leader != cohort)
        follow(list, shape->leader);
    shape->leader = list->groups_shapes ? cohort : NULL;
    if (!cohort->place || g_sequence_iter_get_sequence(cohort->place) != sequence)
        move_to(list, cohort, sequence);
}

/* It must be in no order meanwhile. */
static void find_first(struct waitlist *list, struct cohort *cohort)
{
    cohort->first = members_first(&cohort->members);
    cohort->since = cohort->first->since;
    appraise_cohort(cohort, list);
}

static void note_new_first(struct waitlist *list, struct cohort *cohort)
{
    take_out(list, cohort);
    resign(list, cohort);
    find_first(list, cohort);
    line_up(list, cohort, list->untried);
    list->has_news = true;
}

static bool join(struct cohort *cohort, struct waiter *waiter)
{
    waiter->cohort = cohort;
    return members_add(&cohort->members, waiter);
}

static void add_to(struct waitlist *list, struct cohort *cohort, struct waiter *waiter)
{
    if (!join(cohort, waiter) && members_first(&cohort->members) == waiter)
        note_new_first(list, cohort);
}

void waitlist_add(struct waitlist *list, struct waiter *waiter, struct owner owner,
                  const char *traits, struct need *need)
{
    g_autofree char *key = g_strconcat(traits, "\n", need->key, NULL);
    struct shape *shape = g_hash_table_lookup(list->shapes, key);

    if (!shape) {
        shape = shape_new(g_steal_pointer(&key), need);
        g_hash_table_insert(list->shapes, shape->key, shape);
    }

    struct cohort *cohort = g_hash_table_lookup(list->cohorts, &(struct cohort){shape, owner});

    if (!cohort) {
        cohort = cohort_new(shape, owner);
        cohort->is_open = g_hash_table_add(list->cohorts, cohort);
    }
    add_to(list, cohort, waiter);
}

void waitlist_add_beside(struct waitlist *list, struct waiter *waiter, const struct waiter *other)
{
    add_to(list, other->cohort, waiter);
}

static void close_cohort(struct waitlist *list, struct cohort *cohort)
{
    if (cohort->is_open)
        g_hash_table_remove(list->cohorts, cohort);
    cohort->is_open = false;
}

static void forget_staleness(struct waitlist *list, struct shape *shape)
{
    if (g_steal_pointer(&shape->stale.data))
        g_queue_unlink(&list->stale, &shape->stale);
}

static void disband(struct waitlist *list, struct cohort *cohort)
{
    take_out(list, cohort);
    list->has_news |= cohort->shape->leader == cohort && cohort->shape->followers->len;
    resign(list, cohort);
    close_cohort(list, cohort);
    if (!--cohort->shape->cohort_count) {
        forget_staleness(list, cohort->shape);
        g_hash_table_remove(list->shapes, cohort->shape->key);
    }
    free_cohort(cohort, NULL);
}

void waitlist_remove(struct waitlist *list, struct waiter *waiter)
{
    struct cohort *cohort = waiter->cohort;

    if (waiter == cohort->first && cohort == list->offered)
        list->offered = NULL;
    if (!members_are_several(&cohort->members)) {
        disband(list, cohort);
    } else {
        members_remove(&cohort->members, waiter);
        if (waiter == cohort->first)
            note_new_first(list, cohort);
    }
    waiter->cohort = NULL;
}

void waitlist_set_apart(struct waitlist *list, struct waiter *waiter)
{
    struct cohort *old = waiter->cohort;

    if (members_are_several(&old->members)) {
        struct cohort *own = cohort_new(old->shape, old->owner);

        waitlist_remove(list, waiter);
        join(own, waiter);
        find_first(list, own);
    }
    close_cohort(list, waiter->cohort);
    move_to(list, waiter->cohort, list->blocked);
    resign(list, waiter->cohort);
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
    return list->has_news || list->retry_blocked || list->cursor;
}

static void mark_stale(void *key, void *data, void *list)
{
    struct shape *shape = data;

    if (shape->stale.data || !shape->followers->len)
        return;
    shape->stale.data = shape;
    g_queue_push_tail_link(&((struct waitlist *)list)->stale, &shape->stale);
}

void waitlist_begin_reorder(struct waitlist *list)
{
    list->is_reordering = true;
    if (list->groups_shapes)
        g_hash_table_foreach(list->shapes, mark_stale, list);
}

static guint reorder_followers(struct waitlist *list, struct shape *shape)
{
    forget_staleness(list, shape);
    for (guint i = 0; i < shape->followers->len; i++) {
        __builtin_prefetch(shape->followers->pdata[MIN(i + PREFETCHED, shape->followers->len - 1)]);
        appraise_cohort(shape->followers->pdata[i], list);
    }
    shape_sort_followers(shape);
    return shape->followers->len;
}

/* The leader's place goes to whichever is now the first, since they are blocked or untried
 * together. */
static void choose_leader(void *key, void *data, void *unused)
{
    struct shape *shape = data;
    struct cohort *old = shape->leader;

    if (!shape->followers->len || compare_cohorts(shape_first_follower(shape), old, NULL) >= 0)
        return;
    shape->leader = shape_first_follower(shape);
    shape_remove_follower(shape, shape->leader);
    shape->leader->place = g_steal_pointer(&old->place);
    g_sequence_set(shape->leader->place, shape->leader);
    shape_add_follower(shape, old);
}

bool waitlist_reorder_some(struct waitlist *list, guint most, guint *count)
{
    GSequence *both[] = {list->untried, list->blocked};
    guint done = 0;

    while (list->stale.length && done < most)
        done += reorder_followers(list, g_queue_peek_head(&list->stale));
    *count += done;
    if (list->stale.length)
        return false;
    list->is_reordering = false;
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        g_sequence_foreach(both[i], appraise_cohort, list);
    if (list->groups_shapes)
        g_hash_table_foreach(list->shapes, choose_leader, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        g_sequence_sort(both[i], compare_cohorts, NULL);
        *count += (guint)g_sequence_get_length(both[i]);
    }
    return true;
}

bool waitlist_is_reordering(const struct waitlist *list)
{
    return list->is_reordering;
}

guint waitlist_reorder(struct waitlist *list)
{
    guint count = 0;

    waitlist_begin_reorder(list);
    waitlist_reorder_some(list, G_MAXUINT, &count);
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
        if (!is_wanted || is_wanted(context, cohort_at(at)->first))
            return cohort_at(at)->first;
    return NULL;
}

bool waitlist_pass_is_outdated(const struct waitlist *list)
{
    return list->is_outdated;
}

static void go_to_top(struct waitlist *list)
{
    list->cursor = g_sequence_get_begin_iter(list->blocked);
    list->retry_blocked = list->is_outdated = false;
}

/* A pass that was paused begins anew only if it was getting somewhere. Else cohorts that are held
 * up for their own reasons could keep it from ever reaching the rest. */
static void begin_pass(struct waitlist *list)
{
    list->is_outdated = list->retry_blocked;
    if (list->retry_blocked && (!list->cursor || list->has_taken))
        go_to_top(list);
    list->cursor = list->cursor ?: g_sequence_get_end_iter(list->blocked);
    list->has_taken = false;
}

static void take_result(struct waitlist *list, struct cohort *cohort, enum offer_result result,
                        bool was_blocked)
{
    if (result == OFFER_SHAPE_BLOCKED)
        line_up(list, cohort, list->blocked);
    if (result == OFFER_BLOCKED && !was_blocked)
        move_to(list, cohort, list->blocked);
    if (result == OFFER_BLOCKED)
        resign(list, cohort);
    if (result == OFFER_PAUSE && was_blocked)
        list->cursor = cohort->place;
    if (result == OFFER_FROM_THE_TOP)
        go_to_top(list);
    list->has_taken |= result == OFFER_TAKEN;
}

/* Merges the two sequences. A cohort that becomes blocked on the way sorts before the cursor, and
 * so is not offered twice. */
enum offer_result waitlist_pass(struct waitlist *list,
                                enum offer_result (*offer)(void *context, struct waiter *waiter),
                                void *context)
{
    enum offer_result result = OFFER_BLOCKED;

    begin_pass(list);
    while (result != OFFER_NO_ROOM && result != OFFER_PAUSE) {
        struct cohort *untried = cohort_at(g_sequence_get_begin_iter(list->untried));
        struct cohort *blocked = cohort_at(list->cursor);
        bool retrying = blocked && (!untried || compare_cohorts(blocked, untried, NULL) < 0);
        struct cohort *next = list->offered = retrying ? blocked : untried;

        if (!next)
            break;
        if (retrying)
            list->cursor = g_sequence_iter_next(list->cursor);
        do
            result = offer(context, next->first);
        while (result == OFFER_AGAIN);
        take_result(list, next, result, retrying);
    }
    list->offered = NULL;
    list->cursor = result == OFFER_PAUSE ? list->cursor : NULL;
    list->has_news = false;
    return result;
}
