/* The work is done by a janitor: a child in a process group of its own, which is told when its
 * parent dies. As a child subreaper it keeps as its descendants all that the cluster and the
 * command ever start, daemons included, and so can end exactly those. */
#include "clients/local/throwaway.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/local/bring_up.h"
#include "clients/local/daemons.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/say.h"

/* As env(1) reports a failure of its own. */
#define EXIT_NO_CLUSTER 125
#define SIGNAL_PARENT_GONE SIGUSR1
#define GRACE_US G_USEC_PER_SEC
#define KEEPERS_GRACE_US (3 * G_USEC_PER_SEC)

/* How the caller had things, for the command to have them so too. */
struct origin {
    pid_t group;
    sigset_t mask;
};

static sigset_t awaited_signals(void)
{
    static const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGNAL_PARENT_GONE};
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaddset(&set, signals[i]);
    return set;
}

/* Reaps every child until this one has ended, and passes signals on to it. One that came from the
 * terminal has reached the command already. */
static int await_child(pid_t child)
{
    sigset_t awaited = awaited_signals();

    for (;;) {
        siginfo_t info;
        int status;

        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == child)
                return process_shell_status(status);
        if (sigwaitinfo(&awaited, &info) < 0 || info.si_signo == SIGCHLD
            || info.si_code == SI_KERNEL)
            continue;
        kill(child, info.si_signo == SIGNAL_PARENT_GONE ? SIGKILL : info.si_signo);
    }
}

static int run_command(char **command, const struct origin *origin)
{
    pid_t child = fork();

    if (child == 0) {
        setpgid(0, origin->group);
        sigprocmask(SIG_SETMASK, &origin->mask, NULL);
        execvp(command[0], command);
    }
    if (child > 0)
        return await_child(child);

    int status = errno == ENOENT ? 127 : 126;

    say_problem("cannot run %s: %s", command[0], g_strerror(errno));
    if (child == 0)
        _exit(status);
    return status;
}

static void let_descendants_end(gint64 grace_us)
{
    gint64 deadline = g_get_monotonic_time() + grace_us;
    pid_t reaped;

    process_signal_descendants(SIGTERM);
    while ((reaped = waitpid(-1, NULL, WNOHANG)) >= 0 && g_get_monotonic_time() < deadline)
        if (!reaped)
            g_usleep(2000);
}

static void tear_down(const struct cluster *cluster)
{
    g_autoptr(GArray) members = cluster_members(cluster);

    members_stop(members, NULL);
    /* Jobs get a moment to remove their lock files and the like. At a second signal a keeper kills
     * its job, and removes its cgroups and its TMPDIR. */
    let_descendants_end(GRACE_US);
    let_descendants_end(KEEPERS_GRACE_US);
    do
        process_signal_descendants(SIGKILL);
    while (waitpid(-1, NULL, 0) > 0);
    if (!remove_tree_at(AT_FDCWD, cluster->home))
        say_problem("cannot remove %s: %s", cluster->home, g_strerror(errno));
}

static int be_janitor(const struct shape *shape, char **command, const struct origin *origin)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("capstan.XXXXXX", &error);
    g_auto(Cluster) cluster = {folder ? g_canonicalize_filename(folder, NULL) : NULL, *shape};
    int status = EXIT_NO_CLUSTER;

    if (folder && cluster_create(&cluster, &error)) {
        g_strfreev(cluster_export(&cluster));
        if (cluster_bring_up(&cluster, &error))
            status = run_command(command, origin);
    }
    if (error)
        say_error(error);
    if (folder)
        tear_down(&cluster);
    return status;
}

int run_in_throwaway_cluster(const struct shape *shape, char **command)
{
    struct origin origin = {getpgrp()};
    sigset_t blocked = awaited_signals();
    pid_t parent = getpid();

    /* Outside the terminal's process group, writing a message could stop the janitor. */
    sigaddset(&blocked, SIGTTOU);
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_BLOCK, &blocked, &origin.mask);

    pid_t janitor = fork();

    if (janitor > 0)
        return await_child(janitor);
    if (janitor < 0 || setpgid(0, 0) < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) < 0
        || prctl(PR_SET_PDEATHSIG, SIGNAL_PARENT_GONE) < 0) {
        say_problem("cannot start a process to look after the cluster: %s", g_strerror(errno));
        return EXIT_NO_CLUSTER;
    }
    return getppid() == parent ? be_janitor(shape, command, &origin) : EXIT_NO_CLUSTER;
}
