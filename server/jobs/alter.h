/* Changing a job that has not completed. A refused change changes nothing. */
#pragma once

#include "server/jobs/wishes.h"

/* With `with_array`, the same is being done to its whole array. */
bool job_alter(struct jobs *jobs, struct job *job, const struct asker *asker,
               const struct attrs *given, bool with_array, GError **error);
/* Adds or releases holds. A running job keeps running, and the hold applies if it is requeued. */
bool job_change_holds(struct jobs *jobs, struct job *job, const struct asker *asker,
                      const char *holds, bool add, GError **error);
