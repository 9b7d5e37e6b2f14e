/* Runs the core forward on a simulated clock, and plays its nodes: a job does what it is ordered
 * to, and ends with status 0 when it has run for its time. Nothing is stored, sent or mailed. */
#pragma once

#include "server/jobs/jobs.h"

#define RUNS_FOR_EVER (-1)

struct rehearsal_cast {
    /* How long the job has to run in all, or RUNS_FOR_EVER. It is asked at each of its starts. */
    int64_t (*run_time_s)(void *context, const struct job *job);
    /* Each may be NULL. A job that was requeued starts again; one that ends has run to its end. */
    void (*on_start)(void *context, const struct job *job);
    void (*on_end)(void *context, const struct job *job);
    void *context;
    int64_t switch_us; /* what a time-shared job loses in each of its turns */
};

struct rehearsal;

/* Jobs that are running already are taken to have started just now, as far as the cast is told. */
struct rehearsal *rehearsal_new(struct jobs *jobs, const struct rehearsal_cast *cast);
void rehearsal_free(struct rehearsal *rehearsal);

/* Lets a node be up. */
void rehearsal_raise_node(struct rehearsal *rehearsal, struct node *node);
/* Does what is due now. Call it after each change, such as a submission. */
void rehearsal_settle(struct rehearsal *rehearsal);
/* Moves the clock to the next event, and settles. If there is none by `until_ms`, it moves the
 * clock to that, unless that is INT64_MAX, and says false. Standing reservations never run out of
 * events while a job waits. */
bool rehearsal_step(struct rehearsal *rehearsal, int64_t until_ms);

typedef struct rehearsal Rehearsal;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rehearsal, rehearsal_free)
