#include "server/sched/shape.h"

int compare_cohorts(const void *a, const void *b, void *unused)
{
    const struct cohort *x = a;
    const struct cohort *y = b;

    return (x->standing.tier < y->standing.tier) - (x->standing.tier > y->standing.tier)
             ?: (x->standing.priority < y->standing.priority) - (x->standing.priority > y->standing.priority)
             ?: (x->since > y->since) - (x->since < y->since)
             ?: compare_waiters(x->first, y->first, NULL);
}

struct shape *shape_new(char *key, struct need *need)
{
    struct shape shape = {key, need_ref(need), .followers = g_ptr_array_new()};

    return g_memdup2(&shape, sizeof shape);
}

void shape_free(void *data)
{
    struct shape *shape = data;

    g_ptr_array_unref(shape->followers);
    need_unref(shape->need);
    g_free(shape->key);
    g_free(shape);
}

static struct cohort *follower_at(const struct shape *shape, guint place)
{
    return shape->followers->pdata[place - 1];
}

static void put(const struct shape *shape, struct cohort *cohort, guint place)
{
    shape->followers->pdata[place - 1] = cohort;
    cohort->in_heap = place;
}

static void rise(const struct shape *shape, struct cohort *cohort, guint place)
{
    for (; place > 1 && compare_cohorts(cohort, follower_at(shape, place / 2), NULL) < 0;
         place /= 2)
        put(shape, follower_at(shape, place / 2), place);
    put(shape, cohort, place);
}

static void sink(const struct shape *shape, struct cohort *cohort, guint place)
{
    for (guint child; (child = 2 * place) <= shape->followers->len; place = child) {
        child +=
            child < shape->followers->len
            && compare_cohorts(follower_at(shape, child + 1), follower_at(shape, child), NULL) < 0;
        if (compare_cohorts(cohort, follower_at(shape, child), NULL) < 0)
            break;
        put(shape, follower_at(shape, child), place);
    }
    put(shape, cohort, place);
}

void shape_add_follower(struct shape *shape, struct cohort *cohort)
{
    g_ptr_array_add(shape->followers, cohort);
    rise(shape, cohort, shape->followers->len);
}

void shape_remove_follower(struct shape *shape, struct cohort *cohort)
{
    struct cohort *last = g_ptr_array_steal_index(shape->followers, shape->followers->len - 1);

    if (last != cohort) {
        rise(shape, last, cohort->in_heap);
        sink(shape, last, last->in_heap);
    }
    cohort->in_heap = 0;
}

void shape_sort_followers(struct shape *shape)
{
    for (guint place = shape->followers->len / 2; place > 0; place--)
        sink(shape, follower_at(shape, place), place);
}
