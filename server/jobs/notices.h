/* What the site and a job's user are told of it: accounting records and mail. Both join the batch
 * of the change that they tell of. */
#pragma once

#include "lib/model/accounting.h"
#include "server/jobs/jobs.h"

/* `more` is added to the record's text, and may be NULL. */
void notice_account(struct jobs *jobs, const struct job *job, enum account_type type,
                    const char *more);

/* These send what the job's Mail_Points ask for. */
void notice_start(struct jobs *jobs, const struct job *job);
void notice_end(struct jobs *jobs, const struct job *job);
void notice_abort(struct jobs *jobs, const struct job *job, const char *reason);
/* For what its user cannot expect: it is sent even under -m n, unless the site says otherwise. */
void notice_mishap(struct jobs *jobs, const struct job *job, const char *headline,
                   const char *details);
