/* What staging has done so far, kept in the spool for its last step and for a keeper that takes
 * over. It is a list of names and paths that only grows. It belongs to the user, so nothing but
 * ledger_begin() is called as root. */
#pragma once

#include "mom/job/job.h"

#define LEDGER_MADE "made"           /* by staging, for the job's run alone */
#define LEDGER_DELIVERED "delivered" /* where a stage-out on this host went */
#define LEDGER_SENT "sent"           /* after a dot, the index of the item that has copied it out */

bool ledger_begin(const struct job *job, GError **error);
bool ledger_note(const struct job *job, const char *name, const char *path, GError **error);
struct attrs ledger_read(const struct job *job);
bool ledger_has(const struct attrs *ledger, const char *name, const char *path);
