/* TORQUE's prologues and epilogues: the site's in mom_priv, and the job's own. pbs_mom(8) has their
 * order, arguments and exit codes. */
#pragma once

#include "mom/keeper/keeper.h"
#include "mom/spool/site_script.h"

bool hooks_exist(const struct job *job, enum hook_moment moment);
/* Runs those for this node. If a prologue fails, sets the result and returns false. */
bool hooks_run(struct keeper *keeper, enum hook_moment moment);
/* Runs the node's health check, if the site wants that before each job. It fails like a prologue.
 */
bool hooks_check_health(struct keeper *keeper);
int64_t hooks_time_limit_ms(const struct job *job);
