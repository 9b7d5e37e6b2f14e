/* Acting as a job's user. This is the one place where a keeper changes its identity. Each function
 * needs job_set_user() to have been called. */
#pragma once

#include "mom/job/job.h"

/* Whether job_act_as_user() works. */
bool job_try_users_rights(const struct job *job, GError **error);
/* Becomes the user for good. */
bool job_become_user(const struct job *job, GError **error);
/* Takes the user's rights for a moment, and gives them up again. Neither changes errno. */
void job_act_as_user(const struct job *job);
void job_act_as_self(const struct job *job);
/* Opens a path that the user named, with the user's rights. */
int job_open_as_user(const struct job *job, const char *path, int flags, mode_t mode);
/* Writes to a file that the user named, within their quota and their rights. */
ssize_t job_write_as_user(const struct job *job, int file, const void *data, size_t size);
/* Makes a file in the run's folder that only the user can read, and opens it for appending. */
int job_make_file(const struct job *job, const char *name, mode_t mode, GError **error);
/* Makes a pipe that the user can open again, as /dev/stdout. The keeper's end does not block. */
bool job_make_pipe(const struct job *job, int *ends, int keepers_end, GError **error);
