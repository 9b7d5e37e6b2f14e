/* Why a job in state Q has not started, and what would end that. */
#pragma once

#include "server/jobs/placement.h"

/* Whether it, its queue or the server is stopped, or over a quota. */
bool job_is_stopped_by_rules(const struct wish *wish);
/* Whether that is because no job of its queue may start. */
bool job_is_switched_off(const struct wish *wish);
/* The job that it may not overtake, or NULL. */
const struct job *obstacle_claimant(const struct jobs *jobs, const struct job *job);

/* The text lasts until the next change to the server. */
const char *job_waiting_reason(struct jobs *jobs, const struct job *job);
/* For the attribute `eligibility`. */
const char *job_eligibility(struct jobs *jobs, const struct job *job);
char *job_waiting_remedy(struct jobs *jobs, const struct job *job);
