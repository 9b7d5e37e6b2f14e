/* Starting a job's script.
 *
 * As in TORQUE, the user's login shell reads its profile and then takes one command from a pipe.
 * That command replaces the shell with pbs_launch, which undoes what the profile may have done to
 * reaching the server, and replaces itself with the script. One process id serves throughout, so
 * signals reach the script and its status is the job's. An interactive job without a script gets
 * the user's shell in its place. */
#pragma once

#include "mom/job/child.h"
#include "mom/job/streams.h"

#define SCRIPT_FILE "script"

/* Writes the script and pbs_launch's file to the run's folder. */
bool launch_prepare(const struct job *job, GError **error);
bool launch_script(const struct job *job, const struct stream *streams, struct child *script,
                   GError **error);
/* The job's exit status, once the process has ended. Sets `reason` if the script never ran. */
int launch_conclude(const struct job *job, struct child *script, int wait_status, char **reason);
/* The file that is the script's standard input. */
char *launch_input(const struct job *job);
