/* Starting a job at an operator's word, as qrun does. */
#pragma once

#include "server/jobs/jobs.h"

/* Passes over the order of jobs and the limits on running ones, but never overcommits a node or
 * gives a job other than it asked for. `hosts` is NULL, or a list as in n1:ppn=2+n3. */
bool job_start_by_hand(struct jobs *jobs, struct job *job, const char *hosts, GError **error);
