/* Making a job of Grid Engine's options, once all are applied. */
#pragma once

#include "clients/user/qsub/sge_options.h"

/* Sets the attributes that follow from the options and the operands: the name, the paths, the array
 * and the script's arguments. `is_command` is for -b y. */
void sge_compose(struct sge_job *job, char *const *operands, bool is_command);
struct attrs sge_gather_variables(const struct sge_job *job);
/* The script of -b y. */
GString *sge_script_for_command(char *const *words, bool through_shell);
