/* The jobs of each parallel environment, and the slots that they have together. */
#pragma once

#include "server/jobs/jobs.h"

/* For jobs->pe_uses. */
GHashTable *pe_uses_new(void);
/* Call these as a job enters a state, and as it leaves one. */
void pe_use_enter(struct jobs *jobs, struct job *job);
void pe_use_leave(struct job *job);

/* The records that name the environment and have not completed. */
GList *pe_use_jobs(const struct jobs *jobs, const char *name);
/* What running jobs leave of its `slots`. */
int64_t pe_slots_free(const struct jobs *jobs, const char *name);
/* The CPUs of a job that has its shares. */
int64_t job_slots(const struct job *job);

/* Why no waiting would let the job's environment start it, as a phrase; or NULL. */
char *pe_lasting_obstacle(const struct jobs *jobs, const struct attrs *job);
/* The same, or that its other jobs have too many slots. NULL for a job that has none. */
char *pe_obstacle(const struct jobs *jobs, const struct attrs *job);
/* For a listing to an external scheduler, which knows of no such cap: whether a queued job has
 * slots, after those that `promised` counts for the jobs before it. It is then counted there too.
 */
bool pe_promise_slots(const struct jobs *jobs, const struct attrs *job, struct attrs *promised);
