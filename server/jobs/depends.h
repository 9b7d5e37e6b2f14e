/* Dependencies at work.
 *
 * A waiting job's `depend` holds what it still waits for, and gives it a system hold. The job that
 * comes first keeps nothing: a before kind is turned into an after kind of the other job. Terms are
 * reconsidered in the same batch as whatever has happened to the jobs that they name, and again
 * when the server starts, so none is missed. A job that is only in the history is looked up there.
 */
#pragma once

#include "lib/model/depend.h"
#include "server/jobs/jobs.h"

/* What a job still waits for, which may be nothing. */
struct depend *depend_of(const struct job *job);

/* Call these as a job enters a state, and as it leaves one. */
void depends_watch(struct jobs *jobs, struct job *job);
void depends_unwatch(struct jobs *jobs, struct job *job);
/* A job has started or ended, or one of an array's tasks has. */
void depends_note_news(struct jobs *jobs, const struct job *job);
/* Releases the jobs whose terms are met, and ends those with one that never can be. */
void depends_settle(struct jobs *jobs);

/* Sets `depend`, and the hold that goes with it. */
void depends_write(struct attrs *attributes, struct attrs *notes, const struct depend *depend);
/* Why a term can never be met, or NULL. */
const char *dependency_defeat(const struct dependency *term, struct outcome_count count);
/* The key of the job that a stored term names. */
struct job_key dependency_key(const struct jobs *jobs, const struct dependency *term);
/* Adds `depend`, if other jobs wait for this one. */
void depends_describe(const struct jobs *jobs, const struct job *job, struct attrs *derived);
