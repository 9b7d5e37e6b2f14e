/* The attributes that a program gives a job, in the forms that the server takes. */
#pragma once

#include "lib/model/attrs.h"
#include "lib/torque/pbs_ifl.h"

/* Variable_List goes into `variables`, and the rest into `attributes`. Relative paths start at
 * PBS_O_WORKDIR if that is among the variables, else in the current folder. */
void wishes_read(const struct attrl *list, struct attrs *attributes, struct attrs *variables);
