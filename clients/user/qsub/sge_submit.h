/* qsub in Grid Engine's dialect. */
#pragma once

#include "clients/user/qsub/sge_choice.h"

/* Does all that the command line asks, and returns the status to exit with. */
int sge_qsub(char *const *words, struct preview *preview);
