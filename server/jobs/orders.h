/* Orders to the node that runs a job's script. An order to a node that is down is dropped. All but
 * a signal are made from what the job has stored, and are harmless to repeat, so reconciliation
 * simply sends them again. */
#pragma once

#include "server/jobs/jobs.h"

/* What follows when a run is stopped: the values of NOTE_STOP_KIND. */
#define STOP_DELETE "delete"
#define STOP_RERUN "rerun"
#define STOP_FAIL "fail"

/* The node of a running job's script. */
static inline struct node *job_first_node(const struct job *job)
{
    return ((const struct share *)job->shares->pdata[0])->node;
}

void order_start(struct jobs *jobs, const struct job *job);
void order_limits(struct jobs *jobs, const struct job *job);
/* As the job's NOTE_STOP_* say. */
void order_stop(struct jobs *jobs, const struct job *job);
void order_signal(struct jobs *jobs, const struct job *job, const char *signal);
/* Stops a run that the server has no job for. */
void order_stop_stray(struct jobs *jobs, const struct node *node, const struct run_id *run);
