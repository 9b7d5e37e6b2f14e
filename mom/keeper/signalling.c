/* Getting a signal to every process of the job, however they fork meanwhile. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/process.h"
#include "mom/keeper/keeper.h"

/* A process can fork between being listed and being signalled, so the signalling is repeated. */
#define MOST_ROUNDS 50
#define PARENT_PAUSE_US 50
#define PARENTS_PATIENCE_US 50000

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
