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

static void review_waiting(struct jobs *jobs, struct job *job)
{
    g_autofree char *nodes = g_strdup(resource_asked(&job->attributes, "queue_nodes"));

    if (job_queue(jobs, job)->is_routing)
        return;
    demands_tie_to_nodes(jobs->config, job_queue(jobs, job), &job->attributes);
    if (!text_equal(nodes, resource_asked(&job->attributes, "queue_nodes"))
        || (job->state == JOB_QUEUED && job->consumer != sharing_consumer_for(jobs, job)))
        job_transition(jobs, job, EVENT_CHANGE);
}

void jobs_review_plans(struct jobs *jobs)
{
    g_autoptr(GPtrArray) unfinished = unfinished_jobs(jobs);

    for (guint i = 0; i < unfinished->len; i++) {
        struct job *job = unfinished->pdata[i];

        if (job_is_pending(job)) {
            review_waiting(jobs, job);
        } else {
            sharing_charge(jobs, job, -1);
            sharing_charge(jobs, job, +1);
        }
    }
}

void jobs_review_resource(struct jobs *jobs, const char *name)
{
    g_autoptr(GPtrArray) unfinished = unfinished_jobs(jobs);

    for (guint i = 0; i < unfinished->len; i++) {
        struct job *job = unfinished->pdata[i];

        if (job_is_pending(job) && resource_asked(&job->attributes, name))
            job_transition(jobs, job, EVENT_CHANGE);
    }
}
