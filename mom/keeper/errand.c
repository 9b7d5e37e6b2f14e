#include "mom/keeper/errand.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "mom/job/rights.h"

#define GRACE_AFTER_STOP_MS 5000
#define DYING_PATIENCE_MS 1000

bool errand_is_over(const struct keeper *keeper)
{
    return !keeper->errand;
}

static bool is_over_or_stopped_again(const struct keeper *keeper)
{
    return !keeper->errand || keeper->stop_orders > keeper->stop_orders_before_errand;
}

bool errand_is_over_or_stopping(const struct keeper *keeper)
{
    return !keeper->errand || keeper->stopping;
}

static void kill_own_group(int signal)
{
    kill(0, SIGKILL);
}

/* A keeper that takes over does the work again, and must have it to itself. Changing the user
 * clears this setting, so it comes after that. */
static void end_with(pid_t keeper)
{
    signal(SIGHUP, kill_own_group);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (getppid() != keeper)
        kill_own_group(SIGHUP);
}

static bool start(struct keeper *keeper, errand_work *work, const void *what, struct child *child,
                  GError **error)
{
    pid_t self = getpid();
    int ends[2];

    if (!make_pipe(ends, O_NONBLOCK, error))
        return false;

    g_auto(Fd) reading = ends[0];
    g_auto(Fd) writing = ends[1];
    pid_t pid = fork();

    if (pid < 0)
        return fail_errno(error, "cannot start a process");
    if (pid == 0) {
        GError *failure = NULL;

        setsid();
        process_reset_signals();
        close(KEEPER_LISTENER);
        if (job_become_user(&keeper->job, &failure)) {
            end_with(self);
            if (work(&keeper->job, what, &failure))
                _exit(EXIT_SUCCESS);
        }
        dprintf(writing, "%d:%.2000s", failure->code, failure->message);
        _exit(EXIT_FAILURE);
    }
    *child = (struct child){keeper->errand = pid, fd_steal(&reading)};
    keeper->stop_orders_before_errand = keeper->stop_orders;
    return true;
}

static bool finish(struct keeper *keeper, struct child *child, const char *doing, GError **error)
{
    g_autofree char *said = child_take_failure(child);
    char *message = "";
    int code = said ? (int)strtol(said, &message, 10) : 0;

    if (!errand_is_over(keeper)) {
        child_signal(child, SIGKILL);
        keeper_wait(keeper, errand_is_over, DYING_PATIENCE_MS);
        return fail(error, PBSE_BADSTATE, "the job was deleted while %s hung", doing);
    }
    if (*message == ':')
        return fail(error, code, "%s", message + 1);
    return !keeper->errand_status || fail(error, PBSE_SYSTEM, "%s was killed", doing);
}

bool errand_as_user(struct keeper *keeper, errand_work *work, const void *what, const char *doing,
                    GError **error)
{
    struct child child;

    if (!start(keeper, work, what, &child, error))
        return false;
    keeper_wait(keeper, is_over_or_stopped_again, FOREVER);
    keeper_wait(keeper, errand_is_over, GRACE_AFTER_STOP_MS);
    return finish(keeper, &child, doing, error);
}

bool errand_before_start(struct keeper *keeper, errand_work *work, const void *what,
                         const char *doing, GError **error)
{
    struct child child;

    if (!start(keeper, work, what, &child, error))
        return false;
    keeper_wait(keeper, errand_is_over_or_stopping, FOREVER);
    return finish(keeper, &child, doing, error);
}
