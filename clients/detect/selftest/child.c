#include "clients/detect/selftest/child.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/process.h"

/* The time that it has to delete its job. */
#define GRACE_S 30

static const int interrupting[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};

/* Those that the caller has us ignore, as nohup does, are left out. */
static sigset_t awaited_signals(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupting); i++) {
        struct sigaction action;

        if (sigaction(interrupting[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, interrupting[i]);
    }
    return set;
}

void interruptions_defer(void)
{
    sigset_t awaited = awaited_signals();

    sigprocmask(SIG_BLOCK, &awaited, NULL);
}

int interruption(void)
{
    sigset_t pending;

    sigpending(&pending);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupting); i++)
        if (sigismember(&pending, interrupting[i]))
            return interrupting[i];
    return 0;
}

void interruptions_obey(void)
{
    sigset_t awaited = awaited_signals();

    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
}

static void detach(void *unused)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    process_reset_signals();
}

/* It is not reaped, so that its id cannot come to name another process group. */
static bool has_ended(pid_t child)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

/* Whether the child ended within the time, and before any of the signals but SIGCHLD came. */
static bool await_end(pid_t child, gint64 limit_s, const sigset_t *signals)
{
    gint64 deadline_us = g_get_monotonic_time() + limit_s * G_USEC_PER_SEC;

    while (!has_ended(child)) {
        gint64 left_us = deadline_us - g_get_monotonic_time();
        struct timespec left = {left_us / G_USEC_PER_SEC, left_us % G_USEC_PER_SEC * 1000};

        if (left_us <= 0)
            return false;

        int came = sigtimedwait(signals, NULL, &left);

        if (came > 0 && came != SIGCHLD) {
            raise(came); /* It stays pending, for interruption(). */
            return false;
        }
    }
    return true;
}

static void stop(pid_t child)
{
    sigset_t only_child;

    sigemptyset(&only_child);
    sigaddset(&only_child, SIGCHLD);
    killpg(child, SIGTERM);
    await_end(child, GRACE_S, &only_child);
    killpg(child, SIGKILL);
}

bool child_run(char **command, char **environment, const char *folder, int log, gint64 limit_s,
               struct ending *ending, GError **error)
{
    sigset_t awaited = awaited_signals();
    GPid child;
    int status = 0;

    if (!g_spawn_async_with_fds(folder, command, environment, G_SPAWN_DO_NOT_REAP_CHILD, detach,
                                NULL, &child, -1, log, log, error))
        return false;

    bool in_time = await_end(child, limit_s, &awaited);

    if (!in_time)
        stop(child);
    waitpid(child, &status, 0);
    *ending = (struct ending){process_shell_status(status), !in_time && !interruption()};
    return true;
}
