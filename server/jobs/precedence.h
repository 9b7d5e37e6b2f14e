/* Neither kind of job starves the other. Time-shared jobs could hold a CPU for ever by overlapping,
 * and ordinary ones by taking each CPU as it comes free. So the first waiting job of each kind has
 * precedence: while the other kind is in its way, no later job of that kind starts on a node that
 * it could use. */
#pragma once

#include "server/jobs/jobs.h"

/* Call it before a pass. Says whether a job that had precedence has lost it. */
bool precedence_review(struct jobs *jobs, bool anew);
/* A queued job has found no place. */
void precedence_claim(struct jobs *jobs, const struct job *job);
/* The job that a queued one must give way to, or NULL. `nodes` then gets the set that it is to keep
 * off, or NULL for all. */
const struct job *precedence_over(struct jobs *jobs, const struct job *job, GHashTable **nodes);
