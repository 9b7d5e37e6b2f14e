/* Finishing a run whose keeper died, by itself or with the node. */
#include <signal.h>
#include <string.h>

#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/model/job_id.h"
#include "mom/keeper/environment.h"
#include "mom/keeper/keeper.h"

#define KILL_ROUNDS 50
#define KILL_PAUSE_US 20000

static bool has_variable(pid_t pid, const char *variable)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid);
    g_autoptr(GBytes) environment = read_file_at(AT_FDCWD, path);

    return environment && g_bytes_get_size(environment)
        && memmem(g_bytes_get_data(environment, NULL), g_bytes_get_size(environment), variable,
                  strlen(variable) + 1);
}

/* The job's processes are no longer our descendants, and a process id may have been reused. The
 * cookie in their environment still tells them from all others. */
static void kill_strays(const char *cookie)
{
    g_autofree char *variable = g_strconcat(COOKIE_VARIABLE "=", cookie, NULL);
    bool found = true;

    for (int round = 0; found && round < KILL_ROUNDS; round++, g_usleep(KILL_PAUSE_US)) {
        g_autoptr(GArray) processes = process_all();

        found = false;
        for (guint i = 0; i < processes->len; i++) {
            pid_t pid = g_array_index(processes, struct process, i).pid;

            found |= has_variable(pid, variable) && kill(pid, SIGKILL) == 0;
        }
    }
}

void keeper_recover(struct keeper *keeper, bool rebooted)
{
    const struct job *job = &keeper->job;
    g_autofree char *reason = g_strdup_printf(rebooted ? "node %s was restarted while the job ran"
                                                       : "job killed: its keeper on node %s died",
                                              job_setting(job, SETTING_NODE));
    g_auto(Attrs) mark = {0};

    if (spool_read(job->folder, SPOOL_STARTED, CODEC(attrs), &mark, NULL)
        && attrs_get(&mark, "cookie"))
        kill_strays(attrs_get(&mark, "cookie"));
    /* A job that kills its own keeper would do so again. */
    keeper_set_result(keeper, JOB_EXIT_LOST, rebooted && job_is_rerunnable(job), reason);
}
