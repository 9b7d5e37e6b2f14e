/* The cohorts that have one shape. Private to the waitlist. */
#pragma once

#include "server/sched/waitlist.h"

struct shape {
    char *key;
    struct need *need;
    guint cohort_count;
    struct cohort *leader; /* comes first, except amid a reordering; NULL only without followers */
    GPtrArray *followers; /* a binary heap, which unlike a sequence is quickly put in a new order */
    GList stale;          /* has data while it is among its list's stale shapes */
};

int compare_cohorts(const void *a, const void *b, void *unused);

/* Takes over the key. */
struct shape *shape_new(char *key, struct need *need);
void shape_free(void *data);

void shape_add_follower(struct shape *shape, struct cohort *cohort);
void shape_remove_follower(struct shape *shape, struct cohort *cohort);
/* Call it after their standings have changed. */
void shape_sort_followers(struct shape *shape);

static inline struct cohort *shape_first_follower(const struct shape *shape)
{
    return shape->followers->len ? shape->followers->pdata[0] : NULL;
}
