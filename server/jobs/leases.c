#include "server/jobs/leases.h"

#include "server/jobs/reports.h"
#include "server/nodes/agents.h"

/* For the freezing itself, and for clocks that run apart. */
#define MARGIN_MS 2000
#define LEASE_PER_MARGIN 10

void lease_grant(const struct jobs *jobs, struct job *job)
{
    int64_t lease_s = config_number(jobs->config, "down_requeue_time", 0);

    if (lease_s && job_is_rerunnable(job))
        attrs_set_number(&job->notes, NOTE_LEASE, lease_s * 1000);
}

static int64_t patience_ms(const struct job *job)
{
    int64_t lease_ms = attrs_get_number(&job->notes, NOTE_LEASE, 0);

    return lease_ms ? lease_ms + lease_ms / LEASE_PER_MARGIN + MARGIN_MS : 0;
}

/* Of the nodes that have yet to report the end of their part, the one that was heard longest ago.
 */
static struct share *most_silent(const struct job *job)
{
    struct share *found = NULL;

    for (guint i = 0; i < job->shares->len; i++) {
        struct share *share = job_share(job, i);

        if (!share->ended && (!found || share->node->heard_ms < found->node->heard_ms))
            found = share;
    }
    return found;
}

/* A run from before the store was restored may have ended long ago. */
static bool may_run_again(const struct jobs *jobs, const struct job *job)
{
    return job_is_rerunnable(job) && job_incarnation(job) == jobs->world->incarnation;
}

/* A link that is still open is closed first, or its next report would renew the lease. */
static void on_lease_due(void *context, struct alarm *alarm)
{
    struct jobs *jobs = context;
    const struct run *run = G_STRUCT_MEMBER_P(alarm, -G_STRUCT_OFFSET(struct run, lease));
    struct job *job = jobs_by_key(jobs, run->job);
    struct share *share = most_silent(job);
    int64_t left_ms = share->node->heard_ms + patience_ms(job) - world_steady_ms(jobs->world);

    if (jobs->rehearsed)
        return;
    if (left_ms > 0 || !may_run_again(jobs, job)) {
        alarm_set_after(jobs->world, alarm, left_ms > 0 ? left_ms : patience_ms(job));
        return;
    }
    alarm_set_after(jobs->world, alarm, 0);
    agent_dismiss(jobs->nodes, share->node);
    runs_give_up_on_node(jobs, job, share);
}

/* The first wait is a whole one, so it counts from no earlier than the server's own start. */
void lease_watch(struct jobs *jobs, struct job *job)
{
    struct run *run = job->run;

    if (run->lease.place || !patience_ms(job))
        return;
    run->job = job->key;
    run->lease = (struct alarm){.ring = on_lease_due, .context = jobs};
    alarm_set_after(jobs->world, &run->lease, patience_ms(job));
}

void lease_end(struct job *job)
{
    alarm_cancel(&job->run->lease);
    attrs_set(&job->notes, NOTE_LEASE, NULL);
}
