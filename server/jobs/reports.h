/* What nodes report of their runs.
 *
 * A report counts only if it names a job's current run and comes from one of that run's nodes; any
 * other is a repeat or is stale, and changes nothing. The script starts when all the other nodes,
 * its sisters, are ready. When it has ended they are stopped, and the run ends when all have ended.
 *
 * Until then no node's end is acknowledged. So each stays in its spool and is repeated after any
 * restart, and the server need not store it. */
#pragma once

#include "server/jobs/jobs.h"

/* The running job whose current run this is, or NULL. */
struct job *jobs_find_run(const struct jobs *jobs, const struct run_id *run);

void runs_progress(struct jobs *jobs, const struct node *node, const struct run_note *report);
/* Says whether the request, with this id, will be answered when the run ends. Else it can be now.
 */
bool runs_end(struct jobs *jobs, struct node *node, const struct run_note *report, uint32_t id);
/* Settles the differences between the server's runs on a node and those in the node's spool. */
void runs_reconcile(struct jobs *jobs, struct node *node, const struct node_report *report);
/* Stops waiting for those sisters of an exiting job that are down. */
void runs_give_up_on_sisters(struct jobs *jobs, struct job *job);
/* Stops waiting for a node whose lease has run out. */
void runs_give_up_on_node(struct jobs *jobs, struct job *job, struct share *share);
