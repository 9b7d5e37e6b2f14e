#include "mom/job/tmpdir.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "mom/job/rights.h"

#define MOST_TRIES 20

/* Others may write beside it, so it is given away only if it is still what root has just made. */
static bool make_as_root(const struct job *job, const char *path)
{
    if (mkdir(path, 0700) < 0)
        return false;

    g_auto(Fd) folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    g_auto(GStrv) names = folder < 0 ? NULL : list_folder(folder);
    struct stat status;

    if (!names || fstat(folder, &status) < 0)
        return false;
    errno = EEXIST;
    return !*names && status.st_uid == geteuid() && fchown(folder, job->user->uid, job->group) == 0;
}

/* Root steps in only where the user may not write. */
static bool make_private(const struct job *job, const char *path)
{
    job_act_as_user(job);

    bool made = mkdir(path, 0700) == 0;

    job_act_as_self(job);
    return made || (errno == EACCES && make_as_root(job, path));
}

static bool is_users_folder(const struct job *job, const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == job->user->uid;
}

/* The name is the same on each node if it can be, since a launcher may copy the first node's
 * variables to every rank. A site's scripts count on $tmpdir/JOB, which may be on a shared file
 * system: there the job's first node removes it, being the last to finish. */
bool tmpdir_make(struct job *job, GError **error)
{
    const char *site = job_setting(job, SETTING_TMPDIR);
    g_autofree char *usual =
        site ? g_build_filename(site, job_id(job), NULL)
             : g_strdup_printf("%s/pbs.%s.%08x", job_setting(job, SETTING_HOST_TMPDIR) ?: "/tmp",
                               job_id(job), (unsigned)job->spooled.order.run.incarnation);

    for (int tries = 0; tries < MOST_TRIES; tries++) {
        g_autofree char *path =
            tries ? g_strdup_printf("%s.%06x", usual, g_random_int() >> 8) : g_strdup(usual);
        bool made = make_private(job, path);

        if (!made && errno != EEXIST)
            break;
        if (made || (site && is_users_folder(job, path))) {
            job->owns_tmpdir = job_is_first(job) || (made && !(site && path_is_shared(path)));
            job->tmpdir = g_steal_pointer(&path);
            return true;
        }
    }
    return fail_errno(error, "cannot make the job's TMPDIR, %s", usual);
}

bool tmpdir_remove(const struct job *job)
{
    if (!job->owns_tmpdir)
        return true;
    if (!job->user)
        return false;
    job_act_as_user(job);

    bool removed = rmdir(job->tmpdir) == 0;

    job_act_as_self(job);
    return removed || (errno == EACCES && rmdir(job->tmpdir) == 0) || errno == ENOENT;
}
