/* The job's processes on this node. The keeper is a child subreaper, so they are its descendants
 * whatever they do; and those that were adopted are in the cell. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/base/signals.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/job/environment.h"
#include "mom/job/launch.h"
#include "mom/keeper/keeper.h"

/* A process can fork between being listed and being signalled, so the signalling is repeated. */
#define KILL_AGAIN_MS 100
#define MOST_ROUNDS 50
#define STRAY_PAUSE_US 20000
#define PARENT_PAUSE_US 50
#define PARENTS_PATIENCE_US 50000
/* The kernel announces that memory has run out before it has chosen a victim. */
#define OOM_SETTLE_MS 20

/* Reading /proc would be most of what a switch by signals costs. While the host starts no process,
 * the job has no new one and no id is reused, so the last list holds. */
static GArray *list_processes(struct keeper *keeper)
{
    pid_t newest = process_newest();

    if (keeper->known_processes && newest && newest == keeper->newest_pid)
        return g_array_ref(keeper->known_processes);

    GArray *processes = process_descendants();
    g_autoptr(GArray) members = cell_members(&keeper->job.cell);

    for (guint i = 0; i < members->len; i++)
        g_array_append_vals(processes, &(struct process){g_array_index(members, pid_t, i)}, 1);
    keeper_forget_processes(keeper);
    keeper->known_processes = g_array_ref(processes);
    keeper->newest_pid = newest;
    return processes;
}

void keeper_forget_processes(struct keeper *keeper)
{
    g_clear_pointer(&keeper->known_processes, g_array_unref);
}

static bool is_running(pid_t pid)
{
    g_autofree char *status = process_read(pid, "status");

    return status && strstr(status, "\nState:\tR");
}

/* A shell that has been sent SIGSTOP still looks at its children on its way to stopping. */
static void await_parent(const struct process *process, gint64 deadline_us)
{
    while (process->parent && process->parent != getpid() && is_running(process->parent)
           && g_get_monotonic_time() < deadline_us)
        g_usleep(PARENT_PAUSE_US);
}

/* A fork that is under way is in no list, and a SIGSTOP for its parent does not undo it. But the
 * child gets what is sent to its group, unless the parent has that pending already. A child of the
 * keeper is in the keeper's group until it has run. */
static void signal_group(const struct process *process, int signal, GHashTable *done)
{
    if (process->group > 1 && process->group != getpgrp()
        && g_hash_table_add(done, GINT_TO_POINTER(-process->group)))
        killpg(process->group, signal);
}

static void stop_process(const struct keeper *keeper, const struct process *process,
                         gint64 deadline_us, GHashTable *done)
{
    if (keeper->services.terminal)
        await_parent(process, deadline_us);
    signal_group(process, SIGSTOP, done);
    kill(process->pid, SIGSTOP);
}

/* Signals those that are not in `done` yet, where groups are negative, and says whether there were
 * any. Parents come first, but for SIGCONT, so that no shell sees a child stopped. */
static bool signal_new(struct keeper *keeper, int signal, GHashTable *done)
{
    g_autoptr(GArray) processes = list_processes(keeper);
    gint64 deadline_us = g_get_monotonic_time() + PARENTS_PATIENCE_US;
    bool any = false;

    for (guint i = 0; i < processes->len; i++) {
        const struct process *process = &g_array_index(
            processes, struct process, signal == SIGCONT ? processes->len - 1 - i : i);

        if (!g_hash_table_add(done, GINT_TO_POINTER(process->pid)))
            continue;
        if (signal == SIGSTOP)
            stop_process(keeper, process, deadline_us, done);
        else
            kill(process->pid, signal);
        any = true;
    }
    for (guint i = 0; signal == SIGCONT && i < processes->len; i++)
        signal_group(&g_array_index(processes, struct process, i), signal, done);
    return any;
}

/* The script's process group gets it in one step, which a fork cannot slip past. */
void keeper_signal(struct keeper *keeper, int signal)
{
    g_autoptr(GArray) descendants = process_descendants();
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < descendants->len; i++) {
        const struct process *process = &g_array_index(descendants, struct process, i);

        if (keeper->script.pid && process->group == keeper->script.pid)
            g_hash_table_add(done, GINT_TO_POINTER(process->pid));
    }
    if (g_hash_table_size(done) && g_hash_table_add(done, GINT_TO_POINTER(-keeper->script.pid)))
        killpg(keeper->script.pid, signal);
    keeper_forget_processes(keeper);
    signal_new(keeper, signal, done);
}

void keeper_signal_every_last_one(struct keeper *keeper, int signal)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    for (int round = 0;
         round < MOST_ROUNDS && signal_new(keeper, signal, done) && signal != SIGCONT; round++)
        ;
}

static void await_next_sample(struct keeper *keeper)
{
    timer_start(keeper->sample_timer, meter_next_sample_ms(&keeper->meter, &keeper->job));
}

void keeper_note_process(void *context)
{
    struct keeper *keeper = context;

    if (!keeper->has_started)
        await_next_sample(keeper);
    keeper->has_started = true;
    keeper_renew_pause(keeper);
}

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

/* The server holds a job on several nodes to these limits, and needs fresh figures for that. */
static bool shares_a_limit(const struct job *job)
{
    return job_has_sisters(job) && (job_limit(job, "cput") || job_limit(job, "vmem"));
}

void keeper_measure(struct keeper *keeper)
{
    int exit_status;

    if (!keeper->measuring)
        return;
    keeper_renew_pause(keeper);
    keeper->oom_announced = false;
    meter_sample(&keeper->meter, &keeper->job, true);
    usage_write(&keeper->meter.usage, &keeper->progress);
    switcher_describe(keeper->switcher, &keeper->progress);
    attrs_set(&keeper->progress, DETAIL_LIMITED, shares_a_limit(&keeper->job) ? "True" : NULL);
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
    attrs_set(&keeper->progress, DETAIL_LIMITED, NULL);

    g_autofree char *breach = meter_breach(&keeper->meter, &keeper->job, &exit_status);

    if (breach)
        keeper_stop(keeper, exit_status, false, breach, keeper_own_kill_delay(keeper));
    else
        await_next_sample(keeper);
}

static void on_sample_due(evutil_socket_t unused, short what, void *keeper)
{
    keeper_measure(keeper);
}

static void on_oom_alarm(evutil_socket_t alarm, short what, void *context)
{
    struct keeper *keeper = context;

    eventfd_read(alarm, &(eventfd_t){0});
    if (!keeper->oom_announced)
        timer_start(keeper->sample_timer, OOM_SETTLE_MS);
    keeper->oom_announced = true;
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

GPtrArray *keeper_watch(struct keeper *keeper)
{
    GPtrArray *events = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);

    g_ptr_array_add(events, signal_watch(keeper->loop, SIGCHLD, on_child, keeper));
    ignore_stopped_children();
    g_ptr_array_add(events, signal_watch(keeper->loop, SIGTERM, on_terminate, keeper));
    g_ptr_array_add(events,
                    keeper->sample_timer = evtimer_new(keeper->loop, on_sample_due, keeper));
    g_ptr_array_add(events, keeper->kill_timer = evtimer_new(keeper->loop, on_kill_due, keeper));
    return events;
}

struct event *keeper_watch_memory(struct keeper *keeper)
{
    int alarm = keeper->job.cell.oom_alarm;
    struct event *event =
        alarm < 0 ? NULL
                  : event_new(keeper->loop, alarm, EV_READ | EV_PERSIST, on_oom_alarm, keeper);

    if (event)
        event_add(event, NULL);
    return event;
}

static bool has_variable(pid_t pid, const char *variable)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid);
    g_autoptr(GBytes) environment = read_file_at(AT_FDCWD, path);

    return environment && g_bytes_get_size(environment)
        && memmem(g_bytes_get_data(environment, NULL), g_bytes_get_size(environment), variable,
                  strlen(variable) + 1);
}

/* They are no longer our descendants, and a process id may have been reused. The cookie in their
 * environment still tells them from all others. */
void keeper_kill_strays(const char *cookie)
{
    g_autofree char *variable = g_strconcat(COOKIE_VARIABLE "=", cookie, NULL);
    bool found = true;

    for (int round = 0; found && round < MOST_ROUNDS; round++, g_usleep(STRAY_PAUSE_US)) {
        g_autoptr(GArray) processes = process_all();

        found = false;
        for (guint i = 0; i < processes->len; i++) {
            pid_t pid = g_array_index(processes, struct process, i).pid;

            found |= has_variable(pid, variable) && kill(pid, SIGKILL) == 0;
        }
    }
}
