/* The job that a keeper looks after, and acting as its user. */
#pragma once

#include "lib/base/account.h"
#include "mom/spool/spool.h"

struct job {
    const char *path; /* of the run's folder */
    int folder;
    struct spooled_run spooled;
    struct account *user; /* NULL until job_find_user() */
    gid_t group;
    GArray *groups;
};

static inline const char *job_id(const struct job *job)
{
    return job->spooled.order.run.job_id;
}

/* An attribute of the job, else its default, else NULL. */
const char *job_attribute(const struct job *job, const char *name);
/* A resource that the job asked for, as a number; or 0. */
int64_t job_resource(const struct job *job, const char *name);
bool job_is_rerunnable(const struct job *job);
const char *job_variable(const struct job *job, const char *name);
const char *job_setting(const struct job *job, const char *name);
/* The job's own umask, or the fallback. */
mode_t job_umask(const struct job *job, mode_t fallback);

/* The error is PBSE_PERM if this mom could never act as the user. */
bool job_find_user(struct job *job, GError **error);
/* Becomes the user for good. */
bool job_become_user(const struct job *job, GError **error);
/* Opens a path that the user named, with the user's rights. */
int job_open_as_user(const struct job *job, const char *path, int flags, mode_t mode);
/* Makes a file in the run's folder that only the user can read, and opens it for appending. */
int job_make_file(const struct job *job, const char *name, mode_t mode, GError **error);

void job_clear(struct job *job);
