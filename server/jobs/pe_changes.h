/* What an administrator's change to a parallel environment means for its jobs. */
#pragma once

#include "server/jobs/jobs.h"

/* Checks the attributes that an environment is to have. `before` is NULL for a new one. */
bool pe_check(const char *name, const struct attrs *before, const struct attrs *after,
              GPtrArray *warnings, GError **error);
/* Whether neither a job nor a queue names it. */
bool pe_is_unused(const struct jobs *jobs, const char *name, GError **error);
/* Has the jobs that wait for it follow its present rule. */
void pe_renew_jobs(struct jobs *jobs, const char *name);
/* The same for one job's attributes. Says whether they have changed. */
bool pe_renew(const struct config *config, struct attrs *job);
