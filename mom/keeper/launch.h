/* Starting a job's script.
 *
 * As in TORQUE, the user's login shell reads its profile and then takes one command from a pipe.
 * That command replaces the shell with pbs_launch, which undoes what the profile may have done to
 * reaching the server, and replaces itself with the script. One process id serves throughout, so
 * signals reach the script and its status is the job's. */
#pragma once

#include "mom/keeper/streams.h"

struct launch {
    pid_t pid;   /* also its session and its process group */
    int failure; /* a pipe on which the child says why it could not run the shell */
};

bool launch_script(const struct job *job, const struct stream *streams, const char *cookie,
                   struct launch *launch, GError **error);
/* The job's exit status, once the process has ended. Sets `reason` if the script never ran. */
int launch_conclude(const struct job *job, struct launch *launch, int wait_status, char **reason);
