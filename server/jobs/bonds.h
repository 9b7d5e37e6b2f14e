/* New dependencies, as a user gives them when submitting a job or later. See also depends.h. */
#pragma once

#include "server/jobs/depends.h"
#include "server/jobs/wishes.h"

/* Checks the terms, and spells their ids in full. `job` is NULL for a new one. Kinds
 * without jobs give what the job has of the other kinds. */
struct depend *bonds_check(const struct jobs *jobs, const struct asker *asker,
                           const struct job *job, const char *text, GError **error);
/* Makes the terms of the after kinds a job's `depend`, in place of what it had. */
void bonds_write(const struct depend *bonds, struct attrs *attributes, struct attrs *notes);
/* Once the job is stored: has the jobs that its before kinds name wait for it, and gives the tasks
 * that it waits for records of their own. */
void bonds_tie(struct jobs *jobs, const struct job *job, const struct depend *bonds);
