/* Orders to a job's nodes. An order to a node that is down is dropped. All but a signal and a
 * message are made from what the server knows, and are harmless to repeat, so reconciliation simply
 * sends them again. */
#pragma once

#include "server/jobs/jobs.h"

/* What follows when a run is stopped: the values of NOTE_STOP_KIND. */
#define STOP_DELETE "delete"
#define STOP_RERUN "rerun"
#define STOP_FAIL "fail"

/* The node of a running job's script. */
static inline struct node *job_first_node(const struct job *job)
{
    return job_share(job, 0)->node;
}

/* A running job's current run. Its job_id is the caller's to free. */
struct run_id job_run_id(const struct jobs *jobs, const struct job *job);

/* These go to one share's node, or with NULL to all of the job's. */
void order_start(struct jobs *jobs, const struct job *job, const struct share *share);
void order_limits(struct jobs *jobs, const struct job *job, const struct share *share);
/* A time-shared job's turns, and the question if one is open. */
void order_turns(struct jobs *jobs, const struct job *job, const struct share *share);
/* As the job's NOTE_STOP_* say. */
void order_stop(struct jobs *jobs, const struct job *job, const struct share *share);

/* `cause` is what the job says if the signal kills it. */
void order_signal(struct jobs *jobs, const struct job *job, const char *signal, const char *cause);
/* These go to its first node. */
void order_proceed(struct jobs *jobs, const struct job *job);
void order_conclude(struct jobs *jobs, const struct job *job);
void order_message(struct jobs *jobs, const struct job *job, const char *streams,
                   const char *message);
/* Stops a run that the server has no job for. */
void order_stop_stray(struct jobs *jobs, const struct node *node, const struct run_id *run);
