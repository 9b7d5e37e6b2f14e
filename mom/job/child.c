#include "mom/job/child.h"

#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "mom/job/rights.h"
#include "mom/job/roomy_exec.h"

/* h_vmem is for each of the job's CPUs on this node. */
static rlim_t limit_wanted(const struct job *job, const char *resource)
{
    rlim_t times = text_equal(resource, "h_vmem") ? layout_slots_on(job->layout, job->index) : 1;
    rlim_t wanted;

    return __builtin_mul_overflow((rlim_t)job_limit(job, resource), times, &wanted) ? 0 : wanted;
}

static bool limit_process(const struct job *job, GError **error)
{
    static const struct {
        const char *resource;
        int limit;
    } limits[] = {
        {"pcput", RLIMIT_CPU}, {"file", RLIMIT_FSIZE}, {"pvmem", RLIMIT_AS}, {"h_vmem", RLIMIT_AS}};
    int niceness = (int)job_resource(job, "nice");

    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        rlim_t wanted = limit_wanted(job, limits[i].resource);
        struct rlimit now;

        if (wanted && getrlimit(limits[i].limit, &now) == 0 && wanted < now.rlim_max
            && setrlimit(limits[i].limit, &(struct rlimit){wanted, wanted}) < 0)
            return fail_errno(error, "cannot apply %s", limits[i].resource);
    }
    return !niceness || niceness <= getpriority(PRIO_PROCESS, 0)
        || setpriority(PRIO_PROCESS, 0, niceness) == 0 || fail_errno(error, "cannot apply nice");
}

/* Like login(1), it makes do with / for a user whose home is not there. */
static bool enter_folder(const struct job *job, const struct child_plan *plan, GError **error)
{
    const char *asked = plan->in_job_folder ? job_variable(job, "PBS_O_INITDIR") : NULL;

    return chdir(asked ?: job->user->home) == 0 || (!asked && chdir("/") == 0)
        || fail_errno(error, "cannot enter %s", asked ?: "/");
}

static bool take_files(const struct child_plan *plan, GError **error)
{
    for (int fd = 0; fd < (int)G_N_ELEMENTS(plan->files); fd++) {
        int file = plan->files[fd] >= 0 ? plan->files[fd] : open("/dev/null", O_RDWR | O_CLOEXEC);

        if (file < 0 || dup2(file, fd) < 0)
            return fail_errno(error, "cannot give the process its descriptors");
    }
    return !plan->has_terminal || ioctl(STDOUT_FILENO, TIOCSCTTY, 0) == 0
        || fail_errno(error, "cannot give the process its terminal");
}

static bool join_job(const struct job *job, const struct child_plan *plan, GError **error)
{
    umask(job_umask(job, 022));
    return cell_enter(&job->cell, error) && job_become_user(job, error)
        && enter_folder(job, plan, error) && limit_process(job, error);
}

/* It may be frozen or stopped before it runs its program, and must not keep the keeper's sockets
 * and pipes open meanwhile. */
static void close_all_but(int kept)
{
    /* Before Linux 5.9 there is no close_range(). */
    if (close_range(STDERR_FILENO + 1, (unsigned)kept - 1, 0) < 0)
        for (int fd = STDERR_FILENO + 1; fd < kept; fd++)
            close(fd);
    closefrom(kept + 1);
}

G_NORETURN static void become(const struct job *job, const struct child_plan *plan, int failure)
{
    GError *error = NULL;
    int code = CHILD_CANNOT_START;

    setsid();
    process_reset_signals();

    bool has_files = take_files(plan, &error);

    close_all_but(failure);
    if (has_files && (plan->as_root || join_job(job, plan, &error))) {
        setrlimit(RLIMIT_NOFILE, &job->file_limit);
        environ = (char **)plan->environment;
        roomy_exec(plan->program, plan->arguments);
        fail_errno(&error, "cannot run %s%s", plan->noun ?: "", plan->program);
        code = CHILD_NO_PROGRAM;
    }
    dprintf(failure, "%.2000s", error->message);
    _exit(code);
}

bool child_start(const struct job *job, const struct child_plan *plan, struct child *child,
                 GError **error)
{
    sigset_t all;
    sigset_t before;
    int ends[2];

    if (!make_pipe(ends, O_NONBLOCK, error))
        return false;

    g_auto(Fd) reading = ends[0];
    g_auto(Fd) writing = ends[1];

    /* Until the child has dropped the keeper's handlers, a signal for it has to wait. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);

    pid_t pid = plan->as_root ? fork() : cell_fork(&job->cell);

    if (pid == 0)
        become(job, plan, writing);
    if (pid < 0)
        fail_errno(error, "cannot start a process");
    else
        *child = (struct child){pid, fd_steal(&reading)};
    sigprocmask(SIG_SETMASK, &before, NULL);
    return pid > 0;
}

char *child_take_failure(struct child *child)
{
    g_auto(Fd) failure = fd_steal(&child->failure);
    char said[PIPE_BUF];
    ssize_t count = read(failure, said, sizeof said);

    return count > 0 ? g_strndup(said, (gsize)count) : NULL;
}

/* It has no group of its own until it has run for a moment. */
void child_signal(const struct child *child, int signal)
{
    if (killpg(child->pid, signal) < 0)
        kill(child->pid, signal);
}

int child_exit_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? JOB_EXIT_SIGNALLED + WTERMSIG(wait_status)
                                    : WEXITSTATUS(wait_status);
}
