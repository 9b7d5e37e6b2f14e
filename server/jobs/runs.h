/* Starting and ending a job's runs, from the server's side. A run is named by the store's
 * incarnation, the job, and the job's start_count. */
#pragma once

#include "server/jobs/placement.h"

/* Books a placement, and orders the start. */
void job_start(struct jobs *jobs, struct job *job, const struct placement *placement);
/* Completes a waiting job, or stores the wish to stop a running one and orders that. A negative
 * delay is the queue's kill_delay. */
void job_delete(struct jobs *jobs, struct job *job, const char *reason, int64_t delay_s);
/* Completes a waiting job that can never run. */
void job_abort(struct jobs *jobs, struct job *job, const char *reason);
/* Forgets a job in any state, without waiting for its nodes. */
void job_purge(struct jobs *jobs, struct job *job, const char *reason);
/* Stops a running job and queues it again. With `force`, that does not wait for its first node if
 * it is down. */
void job_rerun(struct jobs *jobs, struct job *job, const char *reason, bool force);
void job_suspend(struct jobs *jobs, struct job *job, bool suspended);
/* Stores the wish to stop a run for a cause of the system's, unless there is one, and orders that.
 */
void job_stop(struct jobs *jobs, struct job *job, int64_t exit_status, bool rerun,
              const char *reason);

/* Ends the run with a result as in MSG_RUN_END: the job completes, or waits to run again. */
void job_end_run(struct jobs *jobs, struct job *job, const struct attrs *result);
