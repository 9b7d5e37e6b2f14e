/* The jobs that are ready to start, and the pass that offers them to the scheduler.
 *
 * Jobs that the scheduler cannot tell apart form a cohort. If its first job cannot start, none can,
 * so a pass visits cohorts and not jobs. A cohort that was passed over is blocked, and is not
 * visited again until something has been freed or changed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/policy.h"
#include "lib/model/request.h"

struct waitlist;

/* What the scheduler reads of a job's attributes. */
struct demand {
    struct request *request;
    int64_t walltime_s; /* 0 for none */
    int priority;
    int system_priority;
};

/* Jobs start by tier, then priority, then as within a cohort. */
struct standing {
    enum tier tier;
    double priority;
};

struct cohort {
    char *key; /* NULL once no other job may join it */
    struct demand demand;
    struct standing standing; /* of its first job */
    GSequence *waiters;
    GSequenceIter *place;
    /* For its user to remember why it waits. */
    char *reason;
    int cause;
    uint64_t reason_epoch;
};

/* Part of a job. Those of a cohort are in the order of the first three. */
struct waiter {
    int64_t since;
    uint64_t rank;
    int64_t index;         /* among the tasks of an array */
    struct cohort *cohort; /* NULL while it is not in the list */
    GSequenceIter *place;
};

enum offer_result {
    OFFER_TAKEN, /* the job has been removed from its cohort, or set apart */
    OFFER_BLOCKED,
    OFFER_AGAIN,
    OFFER_NO_ROOM, /* no job at all can start */
};

/* `appraise` must not put a later job of a cohort before an earlier one. */
struct waitlist *waitlist_new(struct standing (*appraise)(void *context, struct waiter *waiter),
                              void *context);
void waitlist_free(struct waitlist *list);

/* Takes over the request. `party` must be equal only for jobs to which the same rules apply. */
void waitlist_add(struct waitlist *list, struct waiter *waiter, const char *party,
                  struct demand demand);
void waitlist_remove(struct waitlist *list, struct waiter *waiter);
/* Gives a job a blocked cohort of its own, so that the next is offered too. */
void waitlist_set_apart(struct waitlist *list, struct waiter *waiter);
/* Of two that are first in their cohorts, whether one is offered before the other. */
bool waiter_precedes(const struct waiter *a, const struct waiter *b);

/* Something was freed or changed, so that blocked cohorts are tried too: in the next pass, or in
 * the rest of this one. */
void waitlist_unblock(struct waitlist *list);
/* Appraises every cohort anew. Returns their number. */
guint waitlist_reorder(struct waitlist *list);
/* In a list that is never passed through: the first of its cohorts' first jobs that is wanted, or
 * with `is_wanted` NULL the first of all. */
struct waiter *waitlist_find(const struct waitlist *list,
                             bool (*is_wanted)(void *context, struct waiter *waiter),
                             void *context);
/* Whether the next pass will try the blocked cohorts. */
bool waitlist_is_unblocked(const struct waitlist *list);
bool waitlist_has_jobs(const struct waitlist *list);
bool waitlist_has_untried(const struct waitlist *list);
/* Whether it has changed or been unblocked since the last pass. */
bool waitlist_has_news(const struct waitlist *list);
/* Offers jobs in their order, until none that is left can start. False after OFFER_NO_ROOM. */
bool waitlist_pass(struct waitlist *list,
                   enum offer_result (*offer)(void *context, struct waiter *waiter), void *context);
