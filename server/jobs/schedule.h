/* Scheduling: which waiting jobs start now.
 *
 * A pass takes jobs in their order. The first few that cannot start get a claim on the earliest
 * time at which they can, and any later job starts that delays no claim. A claim is kept from pass
 * to pass and only moves earlier, unless a running job overstays or a job comes before its own.
 *
 * A pass pauses, and goes on in the loop's next turn, once it has made so much effort. That is
 * counted in looks at a node, since the core reads no clock. */
#pragma once

#include "server/jobs/jobs.h"

/* Starts what can start. It costs nothing if nothing has changed since the last pass. */
void jobs_schedule(struct jobs *jobs);
/* What a pass begins with. Says whether anything has been freed or changed. */
bool schedule_take_up_changes(struct jobs *jobs);
