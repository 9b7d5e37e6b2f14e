/* Scheduling: which waiting jobs start now, and why the others do not.
 *
 * Jobs are taken in order, and one that cannot start lets later ones past. */
#pragma once

#include "server/jobs/jobs.h"

/* Starts what can start. It costs nothing if nothing has changed since the last pass. */
void jobs_schedule(struct jobs *jobs);
/* Which resources_available the request is past even with nothing running, or NULL. */
char *schedule_cap_exceeded(const struct config *config, const struct queue *queue,
                            const struct request *request);
/* Why a job in state Q has not started. The text lasts until the next change to the server. */
const char *job_waiting_reason(struct jobs *jobs, const struct job *job);
