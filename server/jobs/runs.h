/* A job's runs, from the server's side.
 *
 * A run is named by the store's incarnation, the job, and the job's start_count. A report counts
 * only if it names a job's current run and comes from that run's first node; any other is a repeat
 * or is stale, and changes nothing. */
#pragma once

#include "server/jobs/jobs.h"

/* Books a placement, which the resolver made from VIEW_FREE or a part of it, and orders the start.
 */
void job_start(struct jobs *jobs, struct job *job, const GArray *placement);
/* Completes a waiting job, or stores the wish to stop a running one and orders that. A negative
 * delay is the queue's kill_delay. */
void job_delete(struct jobs *jobs, struct job *job, const char *reason, int64_t delay_s);
/* Forgets a job in any state, without waiting for its node. */
void job_purge(struct jobs *jobs, struct job *job, const char *reason);

void runs_progress(struct jobs *jobs, const struct node *node, const struct run_note *report);
void runs_end(struct jobs *jobs, const struct node *node, const struct run_note *report);
/* Settles the differences between the server's runs on a node and those in the node's spool. */
void runs_reconcile(struct jobs *jobs, struct node *node, const struct node_report *report);
