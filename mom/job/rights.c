#include "mom/job/rights.h"

#include <errno.h>
#include <grp.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"

static bool must_switch(const struct job *job)
{
    return getuid() == 0 && job->groups && (job->user->uid != 0 || job->group != getgid());
}

static bool take_groups(const struct job *job)
{
    return setgroups(job->groups->len, (const gid_t *)(void *)job->groups->data) == 0;
}

/* The calls take -1 for "no change", and succeed. */
static bool has_users_ids(const struct job *job)
{
    if (geteuid() == job->user->uid && getegid() == job->group)
        return true;
    errno = EINVAL;
    return false;
}

bool job_become_user(const struct job *job, GError **error)
{
    uid_t uid = job->user->uid;

    if (getuid() != 0 && job_attribute(job, "group_list") && job->group != getegid())
        return fail(error, PBSE_BADGRP,
                    "pbs_mom is not root, so it cannot run a job under the group %s",
                    job_attribute(job, "egroup"));
    return !must_switch(job)
        || (take_groups(job) && setresgid(job->group, job->group, job->group) == 0
            && setresuid(uid, uid, uid) == 0 && has_users_ids(job))
        || fail_errno(error, "cannot become %s", job->user->name);
}

static bool take_users_rights(const struct job *job)
{
    return !must_switch(job)
        || (take_groups(job) && setegid(job->group) == 0 && seteuid(job->user->uid) == 0
            && has_users_ids(job));
}

bool job_try_users_rights(const struct job *job, GError **error)
{
    bool taken = take_users_rights(job) || fail_errno(error, "cannot become %s", job->user->name);

    /* What could not be taken may not be possible to give back, either. */
    if (taken)
        job_act_as_self(job);
    else if ((geteuid() != getuid() && seteuid(getuid()) < 0)
             || (getegid() != getgid() && setegid(getgid()) < 0))
        g_error("cannot become root again: %s", g_strerror(errno));
    return taken;
}

/* A keeper that ends here is replaced by one that cleans up. */
void job_act_as_user(const struct job *job)
{
    if (!take_users_rights(job))
        g_error("cannot act as %s: %s", job->user->name, g_strerror(errno));
}

void job_act_as_self(const struct job *job)
{
    if (must_switch(job) && (seteuid(0) < 0 || setegid(getgid()) < 0 || setgroups(0, NULL) < 0))
        g_error("cannot become root again: %s", g_strerror(errno));
}

int job_open_as_user(const struct job *job, const char *path, int flags, mode_t mode)
{
    job_act_as_user(job);

    int file = open(path, flags | O_CLOEXEC, mode);

    job_act_as_self(job);
    return file;
}

ssize_t job_write_as_user(const struct job *job, int file, const void *data, size_t size)
{
    job_act_as_user(job);

    ssize_t written = TEMP_FAILURE_RETRY(write(file, data, size));

    job_act_as_self(job);
    return written;
}

int job_make_file(const struct job *job, const char *name, mode_t mode, GError **error)
{
    g_auto(Fd) file =
        openat(job->folder, name, O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, mode & 0700);

    if (file >= 0 && (!must_switch(job) || fchown(file, job->user->uid, job->group) == 0))
        return fd_steal(&file);
    fail_errno(error, "cannot make the job's '%s' in the spool", name);
    return -1;
}

bool job_make_pipe(const struct job *job, int *ends, int keepers_end, GError **error)
{
    if (!make_pipe(ends, 0, error))
        return false;
    if (fchown(ends[0], job->user->uid, (gid_t)-1) == 0
        && fcntl(ends[keepers_end], F_SETFL, O_NONBLOCK) == 0)
        return true;
    fd_close(ends[0]);
    fd_close(ends[1]);
    return fail_errno(error, "cannot give the job a pipe");
}
