/* The jobs that are ready to start, and the pass that offers them to the scheduler.
 *
 * Jobs that the scheduler cannot tell apart form a cohort. If its first job cannot start, none can,
 * so a pass visits cohorts and not jobs. A cohort that was passed over is blocked, and is not
 * visited again until something has been freed or changed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/request.h"

struct waitlist;

struct cohort {
    char *key;
    struct request *request;
    const int *queue_priority;
    GSequence *waiters;
    GSequenceIter *place;
    /* For its user to remember why it waits. */
    char *reason;
    uint64_t reason_epoch;
};

/* Part of a job. Jobs start by their queue's priority, then their own, then rank. */
struct waiter {
    int priority;
    uint64_t rank;
    int64_t index;         /* among the tasks of an array */
    struct cohort *cohort; /* NULL while it is not in the list */
    GSequenceIter *place;
};

enum offer_result {
    OFFER_TAKEN, /* the job has been removed from the list */
    OFFER_BLOCKED,
    OFFER_NO_ROOM, /* no job at all can start */
};

struct waitlist *waitlist_new(void);
void waitlist_free(struct waitlist *list);

/* Takes over the request. `party` must be equal only for jobs to which the same limits apply. */
void waitlist_add(struct waitlist *list, struct waiter *waiter, const char *party,
                  const int *queue_priority, struct request *request);
void waitlist_remove(struct waitlist *list, struct waiter *waiter);
/* Of two that are in the list, whether the first is offered before the second. */
bool waiter_precedes(const struct waiter *a, const struct waiter *b);

/* Something was freed or changed, so that the next pass tries blocked cohorts too. */
void waitlist_unblock(struct waitlist *list);
/* A queue's priority has changed. */
void waitlist_reorder(struct waitlist *list);
bool waitlist_has_untried(const struct waitlist *list);
/* Offers jobs in their order, until none that is left can start. */
void waitlist_pass(struct waitlist *list,
                   enum offer_result (*offer)(void *context, struct waiter *waiter), void *context);
