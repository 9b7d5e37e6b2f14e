/* What a keeper leaves in the spool for one that may have to take over, and taking over. */
#include "lib/model/job_id.h"
#include "mom/job/environment.h"
#include "mom/job/sge_environment.h"
#include "mom/keeper/keeper.h"

#define MARK_COOKIE "cookie"
#define MARK_TMPDIR "tmpdir"

bool keeper_mark_started(const struct keeper *keeper, GError **error)
{
    const struct job *job = &keeper->job;
    g_auto(Attrs) mark = {0};

    attrs_set(&mark, MARK_COOKIE, job->cookie);
    attrs_set(&mark, MARK_TMPDIR, job->owns_tmpdir ? job->tmpdir : NULL);
    return spool_reserve(job->folder, SPOOL_END, error)
        && spool_write(job->folder, SPOOL_STARTED, CODEC(attrs), &mark, error);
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
        keeper_kill_strays(job->cookie);
    streams_reopen(job, keeper->streams);
    attrs_clear(&keeper->result);
    /* A job that kills its own keeper would do so again. */
    if (!spool_read(job->folder, SPOOL_RESULT, CODEC(attrs), &keeper->result, NULL))
        keeper_set_result(keeper, JOB_EXIT_LOST, rebooted && job_is_rerunnable(job), reason);
    keeper->concluded = true;
    return started && job->user && !spool_has(job->folder, SPOOL_CLEANED)
        && environment_prepare(job, NULL) && sge_environment_prepare(job, keeper->streams, NULL);
}
