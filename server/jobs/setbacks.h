/* Runs that come to nothing: trying again later and elsewhere, and taking a broken node out of use.
 */
#pragma once

#include "server/jobs/jobs.h"

/* Makes the job wait twice as long as last time before its next start, and in the end holds it. */
void setback_back_off(const struct jobs *jobs, struct job *job);
/* A start has failed for a cause that is the node's. `result` has its DETAIL_FAULT and reason. */
void setback_blame_node(struct jobs *jobs, struct job *job, struct node *node,
                        const struct attrs *result);
/* Ends its back-off, and lets it try all nodes again. Says whether that changes anything. */
bool setback_forgive(struct job *job);
/* In Grid Engine's dialect a script asks with status 99 to be run again, and with 100 to be held
 * until somebody has looked. Readies such a job to be requeued, and gives the reason; else NULL. */
const char *setback_asked_by_script(const struct jobs *jobs, struct job *job, int64_t exit_status);
