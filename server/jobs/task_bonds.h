/* depend_by_task: an array whose tasks each wait for their counterparts in other arrays. A task
 * stands for the indices up to the next one's, so the arrays' steps may differ. */
#pragma once

#include "server/jobs/jobs.h"

/* Of a new job, which has `count` tasks. */
bool task_bonds_check(const struct jobs *jobs, const struct attrs *job, int64_t count,
                      GError **error);
/* Once its array has been populated: gives each task a record, and its dependencies. */
void task_bonds_tie(struct jobs *jobs, const struct job *array);
