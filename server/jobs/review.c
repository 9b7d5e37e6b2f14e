#include "server/jobs/review.h"

#include "lib/base/text.h"
#include "server/jobs/demands.h"
#include "server/jobs/sharing.h"
#include "server/jobs/states.h"

static gboolean collect(void *place, void *job, void *unfinished)
{
    if (job_is_pending(job) || job_is_running(job))
        g_ptr_array_add(unfinished, job);
    return FALSE;
}

static GPtrArray *unfinished_jobs(const struct jobs *jobs)
{
    GPtrArray *unfinished = g_ptr_array_new();

    g_tree_foreach(jobs->in_order, collect, unfinished);
    return unfinished;
}

/* A running job keeps its nodes, but may be requeued. Says whether the tie has changed. */
static bool tie_anew(struct jobs *jobs, struct job *job)
{
    const struct queue *queue = job_queue(jobs, job);
    g_autofree char *nodes = g_strdup(resource_asked(&job->attributes, "queue_nodes"));

    if (!queue->is_routing)
        demands_tie_to_nodes(jobs->config, queue, &job->attributes);
    return !text_equal(nodes, resource_asked(&job->attributes, "queue_nodes"));
}

void jobs_review_plans(struct jobs *jobs)
{
    g_autoptr(GPtrArray) unfinished = unfinished_jobs(jobs);

    for (guint i = 0; i < unfinished->len; i++) {
        struct job *job = unfinished->pdata[i];

        if (job_is_running(job)) {
            sharing_charge(jobs, job, -1);
            sharing_charge(jobs, job, +1);
        }
        if (tie_anew(jobs, job)
            || (job->state == JOB_QUEUED && job->consumer != sharing_consumer_for(jobs, job)))
            job_transition(jobs, job, EVENT_CHANGE);
    }
}

guint jobs_review_resource(struct jobs *jobs, const char *name)
{
    g_autoptr(GPtrArray) unfinished = unfinished_jobs(jobs);
    guint running = 0;

    for (guint i = 0; i < unfinished->len; i++) {
        struct job *job = unfinished->pdata[i];

        if (!resource_asked(&job->attributes, name))
            continue;
        if (job_is_pending(job))
            job_transition(jobs, job, EVENT_CHANGE);
        else
            running++;
    }
    return running;
}
