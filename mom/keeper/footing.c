/* What a keeper does when the spool fails under it. */
#include <errno.h>

#include "lib/base/events.h"
#include "lib/model/job_id.h"
#include "mom/keeper/keeper.h"
#include "mom/spool/condition.h"

/* It takes a new mom to have the job started again, so the spool is watched closely only while
 * there is none. */
#define LOOK_WITH_MOM_MS 5000
#define LOOK_WITHOUT_MOM_MS 100

static bool is_in_spool(const struct job *job)
{
    return !spool_folder_is_gone(job->folder, job->path)
        && (spool_has(job->folder, SPOOL_ORDER) || errno != ENOENT);
}

/* Nobody can reach or account for the run any more, and its job may be about to start again. */
static void end_unaccounted_run(struct keeper *keeper)
{
    g_autofree char *cause =
        g_strdup_printf("its folder in the spool of node %s was removed", job_node(&keeper->job));

    keeper_stop(keeper, JOB_EXIT_LOST, job_is_rerunnable(&keeper->job), cause, 0);
    keeper->shutting_down = true;
    keeper->left_spool = true;
}

void keeper_check_footing(struct keeper *keeper)
{
    if (!keeper->footing_timer)
        return;
    if (keeper->measuring)
        keeper_note_full_spool(keeper);
    if (is_in_spool(&keeper->job))
        timer_start(keeper->footing_timer, keeper->mom ? LOOK_WITH_MOM_MS : LOOK_WITHOUT_MOM_MS);
    else
        end_unaccounted_run(keeper);
}

static void on_look_due(evutil_socket_t unused, short what, void *keeper)
{
    keeper_check_footing(keeper);
}

struct event *keeper_watch_footing(struct keeper *keeper)
{
    keeper->footing_timer = evtimer_new(keeper->loop, on_look_due, keeper);
    timer_start(keeper->footing_timer, keeper->mom ? LOOK_WITH_MOM_MS : LOOK_WITHOUT_MOM_MS);
    return keeper->footing_timer;
}

void keeper_note_full_spool(struct keeper *keeper)
{
    if (keeper->spool_was_full || !keeper->has_started
        || (keeper->streams[STREAM_OUTPUT].way != STREAM_SPOOLED
            && keeper->streams[STREAM_ERROR].way != STREAM_SPOOLED)
        || !spool_is_full(keeper->job.folder))
        return;
    keeper->spool_was_full = true;
    keeper->has_undelivered = true;
    keeper_add_news(keeper, "the spool of node %s was full, so the job's output may be incomplete",
                    job_node(&keeper->job));
}
