#include "mom/keeper/job.h"

#include <errno.h>
#include <grp.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"

const char *job_attribute(const struct job *job, const char *name)
{
    return attribute_value(&job_attributes, &job->spooled.order.job, name);
}

int64_t job_resource(const struct job *job, const char *name)
{
    g_autofree char *full_name = g_strconcat("Resource_List.", name, NULL);

    return attribute_number(&job_attributes, &job->spooled.order.job, full_name, 0);
}

bool job_is_rerunnable(const struct job *job)
{
    return text_equal(job_attribute(job, "Rerunable"), "True");
}

const char *job_variable(const struct job *job, const char *name)
{
    return attrs_get(&job->spooled.order.environment, name);
}

const char *job_setting(const struct job *job, const char *name)
{
    return attrs_get(&job->spooled.settings, name);
}

mode_t job_umask(const struct job *job, mode_t fallback)
{
    const char *mask = job_attribute(job, "umask");

    return mask ? (mode_t)g_ascii_strtoull(mask, NULL, 8) : fallback;
}

/* The server has checked the group, but it is this node's word that counts here. */
static bool find_group(struct job *job, const char *wanted, GError **error)
{
    for (guint i = 0; i < job->groups->len; i++) {
        g_autofree char *name = group_name(job->group = g_array_index(job->groups, gid_t, i));

        if (text_equal(name, wanted))
            return true;
    }
    job->group = job->user->gid;
    return !job_attribute(job, "group_list")
        || fail(error, PBSE_BADGRP, "%s is not in the group %s here", job->user->name, wanted);
}

bool job_find_user(struct job *job, GError **error)
{
    const char *name = job_attribute(job, "euser") ?: "";
    g_autoptr(Account) user = account_by_name(name);

    if (!user)
        return fail(error, PBSE_BADUSER, "there is no user %s", name);
    if (geteuid() != 0 && geteuid() != user->uid)
        return fail(error, PBSE_PERM, "pbs_mom is not root, so it cannot run a job as %s", name);
    job->user = g_steal_pointer(&user);
    job->groups = account_groups(job->user);
    return find_group(job, job_attribute(job, "egroup"), error);
}

static bool must_switch(const struct job *job)
{
    return getuid() == 0 && (job->user->uid != 0 || job->group != getgid());
}

static bool take_groups(const struct job *job)
{
    return setgroups(job->groups->len, (const gid_t *)(void *)job->groups->data) == 0;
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
            && setresuid(uid, uid, uid) == 0)
        || fail_errno(error, "cannot become %s", job->user->name);
}

int job_open_as_user(const struct job *job, const char *path, int flags, mode_t mode)
{
    if (!must_switch(job))
        return open(path, flags | O_CLOEXEC, mode);

    int file = take_groups(job) && setegid(job->group) == 0 && seteuid(job->user->uid) == 0
                 ? open(path, flags | O_CLOEXEC, mode)
                 : -1;
    int cause = errno;

    if (seteuid(0) < 0 || setegid(getgid()) < 0)
        g_error("cannot become root again: %s", g_strerror(errno));
    errno = cause;
    return file;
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

void job_clear(struct job *job)
{
    g_clear_pointer(&job->user, account_free);
    g_clear_pointer(&job->groups, g_array_unref);
    spooled_run_clear(&job->spooled);
    fd_close(job->folder);
}
