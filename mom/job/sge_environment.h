/* The variables that Grid Engine gives a job. */
#pragma once

#include "mom/job/streams.h"

/* Adds them to the job's own: all for a job of that dialect, and for any other in a parallel
 * environment those that describe its slots. Writes $PE_HOSTFILE. */
bool sge_environment_prepare(struct job *job, const struct stream *streams, GError **error);
