/* The order of waiting jobs.
 *
 * All are appraised as of one moment, so that they compare. Time queued adds the same to each, so
 * that moment moves on only under a policy in which the order drifts. */
#pragma once

#include "server/jobs/jobs.h"

/* The time that it is ranked by: when it was submitted, unless qorder has changed that. */
int64_t job_queued_since(const struct job *job);

/* For waitlist_new(). */
struct standing ranking_appraise(void *context, const struct cohort *cohort);
/* What the standing of a queued or running job would be now, if it waited. */
struct standing ranking_now(struct jobs *jobs, const struct job *job);
/* Puts the waitlist in order, if the policy has changed or the order may have. Says if it did.
 * A long one takes several turns of the loop. After a change of policy, `order_is_obsolete` is set
 * until then, and no job starts. */
bool ranking_review(struct jobs *jobs, bool reconfigured);

/* Adds cpu_count, start_priority and the priority_ attributes. */
void ranking_describe(struct jobs *jobs, const struct job *job, struct attrs *derived);
