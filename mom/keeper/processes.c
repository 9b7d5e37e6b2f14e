/* The ends of the job's processes on this node: hearing of them, and bringing them about. The
 * keeper is a child subreaper, so they are its descendants whatever they do; and those that were
 * adopted are in the cell. */
#include <signal.h>
#include <sys/wait.h>

#include "lib/base/events.h"
#include "lib/base/signals.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/job/launch.h"
#include "mom/keeper/keeper.h"

/* A process can fork between being listed and being killed. */
#define KILL_AGAIN_MS 100

void keeper_terminate(struct keeper *keeper)
{
    int64_t delay_ms = MIN(keeper->kill_delay_s, G_MAXINT32) * 1000;
    gint64 deadline = g_get_monotonic_time() + delay_ms * 1000;
    bool is_first_call = !keeper->kill_at_us;

    if (is_first_call && !keeper_has_no_processes(keeper)) {
        keeper_signal(keeper, SIGTERM);
        /* An interactive shell ignores SIGTERM. */
        if (keeper->services.terminal && !keeper->script_ended && keeper->script.pid)
            kill(keeper->script.pid, SIGHUP);
        keeper_signal_every_last_one(keeper, SIGCONT);
        keeper->stopped = false;
    }
    if (is_first_call || deadline < keeper->kill_at_us) {
        keeper->kill_at_us = deadline;
        timer_start(keeper->kill_timer, delay_ms);
    }
    /* A delay that qdel has lengthened is no way to take its rivals' time. */
    if (is_first_call)
        switcher_release(keeper->switcher, keeper_own_kill_delay(keeper) * 1000);
    keeper_apply_pauses(keeper);
}

static void on_kill_due(evutil_socket_t unused, short what, void *context)
{
    struct keeper *keeper = context;

    keeper->services.takes_tasks = false;
    cell_kill(&keeper->job.cell);
    keeper_signal(keeper, SIGKILL);
    keeper_apply_pauses(keeper);
    timer_start(keeper->kill_timer, KILL_AGAIN_MS);
}

bool keeper_has_no_processes(const struct keeper *keeper)
{
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
        return false;

    g_autoptr(GArray) adopted = cell_members(&keeper->job.cell);

    return !adopted->len;
}

/* An adopted process ends without a word, so the wait is in parts. */
void keeper_clear_processes(struct keeper *keeper)
{
    keeper->services.takes_tasks = false;
    keeper_terminate(keeper);
    while (!keeper_wait(keeper, keeper_has_no_processes, KILL_AGAIN_MS))
        ;
    evtimer_del(keeper->kill_timer);
    keeper->kill_at_us = 0;
}

static void conclude_script(struct keeper *keeper, int wait_status)
{
    g_autofree char *cause = NULL;
    int exit_status = launch_conclude(&keeper->job, &keeper->script, wait_status, &cause);
    g_autofree char *reason = cause ? g_strconcat("job could not start: ", cause, NULL) : NULL;

    keeper->script_ended = true;
    if (WIFSIGNALED(wait_status)
        && WTERMSIG(wait_status)
               == signal_number(attrs_get(&keeper->last_signal, OPTION_SIGNAL) ?: ""))
        reason = g_strconcat("job killed: ", attrs_get(&keeper->last_signal, DETAIL_REASON), NULL);
    if (!reason && exit_status && cell_measure(&keeper->job.cell).oom_kills > 0)
        reason = g_strdup_printf("node %s ran out of memory, and killed a process of the job",
                                 job_node(&keeper->job));
    if (!keeper->result.size)
        keeper_set_result(keeper, exit_status, false, reason);
}

static void on_child(evutil_socket_t signal, short what, void *context)
{
    struct keeper *keeper = context;
    int status;

    if (meter_has_new_oom_kill(&keeper->meter, &keeper->job))
        keeper_measure(keeper);
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (child == keeper->errand) {
            keeper->errand = 0;
            keeper->errand_status = status;
        } else if (child == keeper->script.pid && !keeper->script_ended) {
            conclude_script(keeper, status);
        }
        tasks_reap(&keeper->services, child, status);
    }
}

/* The keeper is told to end when the node shuts down. Told again, it hurries. */
static void on_terminate(evutil_socket_t signal, short what, void *context)
{
    struct keeper *keeper = context;
    g_autofree char *cause = g_strdup_printf("node %s was shut down", job_node(&keeper->job));

    keeper_stop(keeper, JOB_EXIT_LOST, job_is_rerunnable(&keeper->job), cause,
                keeper->shutting_down ? 0 : keeper->kill_delay_s);
    keeper->shutting_down = true;
}

/* Else each switch by signals would wake the keeper again. */
static void ignore_stopped_children(void)
{
    struct sigaction action;

    sigaction(SIGCHLD, NULL, &action);
    action.sa_flags |= SA_NOCLDSTOP;
    sigaction(SIGCHLD, &action, NULL);
}

GPtrArray *keeper_watch_processes(struct keeper *keeper)
{
    GPtrArray *events = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);

    g_ptr_array_add(events, signal_watch(keeper->loop, SIGCHLD, on_child, keeper));
    ignore_stopped_children();
    g_ptr_array_add(events, signal_watch(keeper->loop, SIGTERM, on_terminate, keeper));
    g_ptr_array_add(events, keeper->kill_timer = evtimer_new(keeper->loop, on_kill_due, keeper));
    return events;
}
