/* Stage-in and stage-out, on a job's first node. For any other run these do nothing. */
#pragma once

#include "mom/keeper/keeper.h"

/* Says whether the job may go on. If not, the run has its result. */
bool stage_in(struct keeper *keeper);
/* Call it just before the script starts. */
bool staging_note_launch(const struct job *job, GError **error);
/* Copies files out, unless the script never started or is to run again. Then removes what has been
 * copied, either way. The keeper's news says what stayed behind. */
void stage_out(struct keeper *keeper);
