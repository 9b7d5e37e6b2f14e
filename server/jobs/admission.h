/* Letting a new job in. */
#pragma once

#include "server/jobs/wishes.h"

/* Either refuses and changes nothing, or stores the job. */
struct job *jobs_admit(struct jobs *jobs, const struct asker *asker,
                       const struct submit_args *submission, GError **error);
