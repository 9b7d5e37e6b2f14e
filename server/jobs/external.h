/* Serving an external scheduler, such as Maui: waking it, and showing it jobs in its own terms. It
 * starts them as an operator would; see by_hand.h. */
#pragma once

#include "server/jobs/states.h"

/* Call it after each transition. Only news wakes the scheduler, so its own changes do not. */
void external_note_event(struct jobs *jobs, const struct job *job, enum job_state before,
                         enum job_event event);
/* Adds a summons to the batch, if one is due. */
void external_settle(struct jobs *jobs);

/* Rewrites a copy of a job's attributes so that nodes= and x say all that its nodes must have,
 * since such a scheduler reads neither procs=, select= nor the properties that a queue adds. */
void external_restate(const struct jobs *jobs, struct attrs *attributes);
