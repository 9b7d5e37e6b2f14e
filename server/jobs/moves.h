/* qmove and qorder. A manager is not bound by the rules of the queue that a job goes to. */
#pragma once

#include "server/jobs/entry.h"

/* For a job that has not started, or an array's own record. */
bool job_move_to(struct jobs *jobs, struct job *job, const struct asker *asker,
                 const struct queue *queue, GError **error);
/* Two jobs or arrays that have not started take each other's place in the order, and each other's
 * queue. */
bool jobs_swap(struct jobs *jobs, struct job *job, struct job *other, const struct asker *asker,
               GError **error);
