/* The environments of a job's script, tasks and hooks, and the files that they point to. */
#pragma once

#include "mom/job/job.h"

#define COOKIE_VARIABLE "PBS_JOBCOOKIE"

/* Writes $PBS_NODEFILE and $PBS_GPUFILE, and fills the job's `variables`. Its cell and its $TMPDIR
 * must have been made. */
bool environment_prepare(struct job *job, GError **error);

/* Writes a file in the run's folder, and sets a variable to its path. */
bool environment_add_file(struct job *job, const char *name, const GString *lines,
                          const char *variable, GError **error);

/* These return NAME=VALUE strings. What the batch system sets wins over what is asked for. */
GStrv environment_for_script(const struct job *job);
GStrv environment_for_task(const struct job *job, unsigned task, unsigned slot,
                           const struct attrs *asked);
/* Of the user's own variables, a hook gets only PBS_O_WORKDIR. */
GStrv environment_for_hook(const struct job *job, bool as_root);

/* What no login profile may change. */
struct attrs environment_fixed(const struct job *job);
/* What leads MPI launchers to the job's nodes, unless the user has chosen otherwise. */
struct attrs environment_for_mpi(const struct job *job);
