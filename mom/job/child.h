/* Starting a process for a job: its script, a task or a hook. Each leads a session of its own. */
#pragma once

#include "mom/job/job.h"

struct child_plan {
    const char *program; /* looked for on its own PATH */
    char *const *arguments;
    char *const *environment;
    int files[3];     /* -1 for /dev/null */
    const char *noun; /* what a failure to run it calls it: "the shell " */
    bool as_root;     /* or else as the user, in the cell and under the job's limits */
    bool in_job_folder;
    bool has_terminal; /* its output is one, and is to control it */
};

struct child {
    pid_t pid;
    int failure; /* a pipe on which it says why it could not run its program */
};

/* Its exit codes when it has said so. */
enum {
    CHILD_CANNOT_START = 1,
    CHILD_NO_PROGRAM
};

bool child_start(const struct job *job, const struct child_plan *plan, struct child *child,
                 GError **error);
/* What it said, or NULL. Call it once the pipe is readable or the child has ended. */
char *child_take_failure(struct child *child);
/* Signals it and its process group. */
void child_signal(const struct child *child, int signal);
/* A status from wait(2) as PBS gives it: 0 to 255, or 256 plus a signal. */
int child_exit_status(int wait_status);
