/* The jobs that are ready to start, and the pass that offers them to the scheduler.
 *
 * Jobs that the scheduler cannot tell apart form a cohort. If its first job cannot start, none can,
 * so a pass visits cohorts and not jobs. A cohort that was passed over is blocked, and is not
 * visited again until something has been freed or changed.
 *
 * Cohorts that differ only in whose they are have the same shape. In a list that groups them, one
 * leads, and those that follow it are offered only if it starts or is held up for reasons of its
 * own. So where the nodes are full, a pass visits shapes, however many users are waiting. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/policy.h"
#include "server/sched/members.h"
#include "server/sched/need.h"

struct waitlist;

/* Jobs start by tier, then priority, then as within a cohort. */
struct standing {
    enum tier tier;
    double priority;
};

/* What tells the cohorts of one shape apart. */
struct owner {
    const void *party;
    uint64_t array; /* 0 for none */
};

struct cohort {
    struct shape *shape;
    struct owner owner;
    bool is_open;  /* to more jobs */
    guint in_heap; /* its place among its shape's followers, from 1; or 0 */
    const struct demand *demand;
    struct standing standing; /* of its first job */
    int64_t since;            /* likewise, so that a reordering need touch no job */
    struct waiter *first;
    struct members members;
    GSequenceIter *place; /* NULL while it follows */
    /* For its user to remember why it waits. */
    char *reason;
    int cause;
    uint64_t reason_epoch;
};

enum offer_result {
    OFFER_TAKEN, /* the job has been removed from its cohort, or set apart */
    OFFER_BLOCKED,
    OFFER_SHAPE_BLOCKED, /* and so would be any later job of its shape */
    OFFER_AGAIN,
    OFFER_FROM_THE_TOP, /* it could start, but the pass is outdated */
    OFFER_NO_ROOM,      /* no job at all can start */
    OFFER_PAUSE,        /* it has not been looked at: the next pass goes on from here */
};

/* `appraise` must not put a later job of a cohort before an earlier one. */
struct waitlist *waitlist_new(struct standing (*appraise)(void *context,
                                                          const struct cohort *cohort),
                              void *context, bool groups_shapes);
void waitlist_free(struct waitlist *list);

/* `traits` is all that tells a job's shape besides its need. */
void waitlist_add(struct waitlist *list, struct waiter *waiter, struct owner owner,
                  const char *traits, struct need *need);
/* The same for a job that is known to be like another in the list. */
void waitlist_add_beside(struct waitlist *list, struct waiter *waiter, const struct waiter *other);
void waitlist_remove(struct waitlist *list, struct waiter *waiter);
/* Gives a job a blocked cohort of its own, so that the next is offered too. */
void waitlist_set_apart(struct waitlist *list, struct waiter *waiter);
/* Of two that are first in their cohorts, whether one is offered before the other. */
bool waiter_precedes(const struct waiter *a, const struct waiter *b);

/* Whether its cohort leads a shape that was blocked when it was last offered. */
bool waitlist_has_blocked_shape(const struct waitlist *list, const struct waiter *waiter);

/* Something was freed or changed, so that blocked cohorts are tried too: in the next pass, or in
 * the rest of this one. */
void waitlist_unblock(struct waitlist *list);
/* Appraises every cohort anew. Returns their number. */
guint waitlist_reorder(struct waitlist *list);
/* The same in steps of about `most` followers, which add to `count`. The last returns true. Between
 * them the list can be used, and its leaders keep their order. */
void waitlist_begin_reorder(struct waitlist *list);
bool waitlist_reorder_some(struct waitlist *list, guint most, guint *count);
bool waitlist_is_reordering(const struct waitlist *list);
/* In a list that does not group, and is never passed through: the first of its cohorts' first jobs
 * that is wanted, or with `is_wanted` NULL the first of all. */
struct waiter *waitlist_find(const struct waitlist *list,
                             bool (*is_wanted)(void *context, struct waiter *waiter),
                             void *context);
/* Whether the next pass will try the blocked cohorts. */
bool waitlist_is_unblocked(const struct waitlist *list);
bool waitlist_has_jobs(const struct waitlist *list);
bool waitlist_has_untried(const struct waitlist *list);
/* Whether it has changed or been unblocked since the last pass. */
bool waitlist_has_news(const struct waitlist *list);
/* Whether a pass that goes on after a pause has missed an unblocking. */
bool waitlist_pass_is_outdated(const struct waitlist *list);
/* Offers jobs in their order, until none that is left can start. Returns OFFER_NO_ROOM or
 * OFFER_PAUSE if one of those has ended it. */
enum offer_result waitlist_pass(struct waitlist *list,
                                enum offer_result (*offer)(void *context, struct waiter *waiter),
                                void *context);
