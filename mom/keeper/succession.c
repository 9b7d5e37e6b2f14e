/* What a keeper leaves in the spool for one that may have to take over, and taking over. */
#include <signal.h>
#include <string.h>

#include "lib/base/files.h"
#include "lib/base/process.h"
#include "lib/model/job_id.h"
#include "mom/job/environment.h"
#include "mom/job/sge_environment.h"
#include "mom/keeper/keeper.h"

#define MARK_COOKIE "cookie"
#define MARK_TMPDIR "tmpdir"
#define MOST_ROUNDS 50
#define STRAY_PAUSE_US 20000

bool keeper_mark_started(const struct keeper *keeper, GError **error)
{
    const struct job *job = &keeper->job;
    g_auto(Attrs) mark = {0};

    attrs_set(&mark, MARK_COOKIE, job->cookie);
    attrs_set(&mark, MARK_TMPDIR, job->owns_tmpdir ? job->tmpdir : NULL);
    return spool_reserve(job->folder, SPOOL_END, error)
        && spool_write(job->folder, SPOOL_STARTED, CODEC(attrs), &mark, error);
}

static bool has_variable(pid_t pid, const char *variable)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid);
    g_autoptr(GBytes) environment = read_file_at(AT_FDCWD, path);

    return environment && g_bytes_get_size(environment)
        && memmem(g_bytes_get_data(environment, NULL), g_bytes_get_size(environment), variable,
                  strlen(variable) + 1);
}

/* Without a cgroup, what a dead keeper has left is hard to find: they are no longer our
 * descendants, and a process id may have been reused. The cookie in their environment still tells
 * them from all others. */
static void kill_strays(const char *cookie)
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

bool keeper_take_over(struct keeper *keeper, bool rebooted)
{
    struct job *job = &keeper->job;
    g_autofree char *reason = g_strdup_printf(rebooted ? "node %s was restarted while the job ran"
                                                       : "job killed: its keeper on node %s died",
                                              job_node(job));
    g_auto(Attrs) mark = {0};
    bool started = spool_read(job->folder, SPOOL_STARTED, CODEC(attrs), &mark, NULL);

    job->cookie = g_strdup(attrs_get(&mark, MARK_COOKIE));
    job->tmpdir = g_strdup(attrs_get(&mark, MARK_TMPDIR));
    job->owns_tmpdir = job->tmpdir != NULL;
    cell_remove(&job->cell, NULL);
    cell_clear(&job->cell);
    cell_init(&job->cell, &(struct attrs){0}, "");
    if (job->cookie)
        kill_strays(job->cookie);
    streams_reopen(job, keeper->streams);
    attrs_clear(&keeper->result);
    /* A job that kills its own keeper would do so again. */
    if (!spool_read(job->folder, SPOOL_RESULT, CODEC(attrs), &keeper->result, NULL))
        keeper_set_result(keeper, JOB_EXIT_LOST, rebooted && job_is_rerunnable(job), reason);
    keeper->concluded = true;
    return started && job->user && !spool_has(job->folder, SPOOL_CLEANED)
        && environment_prepare(job, NULL) && sge_environment_prepare(job, keeper->streams, NULL);
}
