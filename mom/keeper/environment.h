/* The environment of a job's script, and the node file that it points to. */
#pragma once

#include "mom/keeper/job.h"

#define COOKIE_VARIABLE "PBS_JOBCOOKIE"
#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/* Writes $PBS_NODEFILE and $PBS_GPUFILE, and returns NAME=VALUE strings. */
GStrv environment_prepare(const struct job *job, const char *shell, const char *cookie,
                          GError **error);
