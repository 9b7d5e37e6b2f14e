/* Time-shared jobs: their tenants in the matrix, and telling their nodes when they run.
 *
 * A job's turns change in two steps. Its keepers are asked whether they are there and know the
 * time. Only when all have answered are the new turns stored and sent, to take effect a moment
 * later. Rivals change together; but a job with a silent node keeps its turns, and holds up the
 * others for a second at most. */
#pragma once

#include "server/jobs/jobs.h"

/* Gives a running job that has NOTE_GANG_ROW its tenant, as it starts or is loaded. */
bool gang_join(struct jobs *jobs, struct job *job, GError **error);
void gang_leave(struct jobs *jobs, struct job *job);
/* Call it as a time-shared job enters a state: only in R does it take turns. */
void gang_follow_state(struct jobs *jobs, struct job *job);
/* Stores who has moved, and takes changes of turns a step further. */
void gang_settle(struct jobs *jobs);

/* A node has answered the question with this number. */
void gang_take_answer(struct jobs *jobs, struct job *job, struct share *share, int64_t question);
/* A node has ended its part, and will answer no more. */
void gang_excuse(struct jobs *jobs, struct job *job, struct share *share);

/* How long its turns have let it run. */
int64_t gang_time_run_ms(const struct jobs *jobs, const struct job *job);
/* The same by a later moment, if its turns stay as they are. */
int64_t gang_time_run_by_us(const struct job *job, int64_t until_us);
/* Brings that up to date in its notes. Call it before it is suspended or resumed. */
void gang_note_time_run(const struct jobs *jobs, struct job *job);
/* Adds gang_row and gang_share. */
void gang_describe(const struct job *job, struct attrs *derived);
