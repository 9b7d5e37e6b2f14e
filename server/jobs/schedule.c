#include "server/jobs/schedule.h"

#include "lib/base/text.h"
#include "server/jobs/arrays.h"
#include "server/jobs/precedence.h"
#include "server/jobs/quotas.h"
#include "server/jobs/routing.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"
#include "server/sched/shortage.h"

#define NODES_NAMED 4

char *schedule_cap_exceeded(const struct config *config, const struct queue *queue,
                            const struct request *request)
{
    return quotas_cap_exceeded(config, queue, request);
}

/* What, apart from the nodes, keeps the job from starting; or NULL. */
static char *policy_obstacle(const struct jobs *jobs, const struct job *job)
{
    const struct queue *queue = job_queue(jobs, job);
    const struct attrs *settings = &jobs->config->settings;
    const struct request *request = job->waiter.cohort->request;

    int64_t slots = job->key.part ? array_limit_reached(jobs, job) : 0;

    if (jobs->closing)
        return g_strdup("the server is being shut down");
    if (slots)
        return g_strdup_printf("its array may run %" G_GINT64_FORMAT " task%s at once", slots,
                               plural(slots));
    if (!attrs_is_true(settings, "scheduling"))
        return g_strdup("scheduling is off (qmgr -c 'set server scheduling = true' turns it on)");
    if (!attrs_is_true(&queue->attributes, "started"))
        return g_strdup_printf(
            "queue %s is stopped (qmgr -c 'set queue %s started = true' starts it)", queue->name,
            queue->name);
    return quotas_obstacle(jobs->config, queue, job->party, request);
}

static bool shares_time(const struct jobs *jobs)
{
    return jobs->config->time_shared_queues > 0;
}

static bool find_place(struct jobs *jobs, const struct job *job, struct placement *placement)
{
    g_autoptr(GHashTable) shunned = NULL;

    return !(precedence_over(jobs, job, &shunned) && !shunned)
        && placement_find_for(jobs, job, shunned, placement);
}

static enum offer_result offer(void *context, struct waiter *waiter)
{
    struct jobs *jobs = context;
    struct job *job = job_of_waiter(waiter);
    const struct amounts *free = pool_room(jobs->nodes->views[VIEW_FREE]);
    g_auto(Placement) placement = {0};

    /* Its queue has become one since the job came. */
    if (queue_is_routing(job_queue(jobs, job))) {
        job_transition(jobs, job, EVENT_CHANGE);
        return OFFER_TAKEN;
    }
    if (!shares_time(jobs) && free->of[METRIC_CPUS] == 0)
        return OFFER_NO_ROOM;
    if (!shares_time(jobs) && amounts_fit(free, &waiter->cohort->request->total) == 0)
        return OFFER_BLOCKED;

    g_autofree char *obstacle = policy_obstacle(jobs, job);

    if (obstacle)
        return OFFER_BLOCKED;
    if (find_place(jobs, job, &placement)) {
        job_start(jobs, array_single_out(jobs, job, task_key(job->key.number, waiter->index)),
                  &placement);
        return OFFER_TAKEN;
    }
    if (shares_time(jobs))
        precedence_claim(jobs, job);
    return OFFER_BLOCKED;
}

void jobs_schedule(struct jobs *jobs)
{
    bool reconfigured = jobs->seen_config_epoch != jobs->config->epoch;
    bool changed = reconfigured || jobs->seen_node_gains != jobs->nodes->gains;

    if (reconfigured)
        waitlist_reorder(jobs->waitlist);
    if (precedence_review(jobs, changed) || changed)
        waitlist_unblock(jobs->waitlist);
    jobs->seen_config_epoch = jobs->config->epoch;
    jobs->seen_node_gains = jobs->nodes->gains;
    waitlist_pass(jobs->waitlist, offer, jobs);
}

static bool fits(const struct jobs *jobs, enum view view, const struct request *request)
{
    return resolve(jobs->nodes->views[view], request, jobs->config->match_policy, NULL) == FITS;
}

/* Names a few of the nodes that the request could use, were they up and online. */
static char *name_missing_nodes(const struct jobs *jobs, const struct request *request)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    GString *text = g_string_new("nodes that it needs are down or offline:");

    for (guint i = 0; i < request->chunks->len && missing->len <= NODES_NAMED; i++) {
        const struct chunk *chunk = request_chunk(request, i);
        g_autoptr(GPtrArray) hosts = pool_find(jobs->nodes->views[VIEW_ALL], chunk->labels,
                                               &chunk->each, FULLEST_FIRST, INT64_MAX);

        for (guint j = 0; j < hosts->len && missing->len <= NODES_NAMED; j++) {
            struct node *node = ((const struct host *)hosts->pdata[j])->owner;

            if (!node->hosts[VIEW_USABLE] && !g_ptr_array_find(missing, node->name, NULL))
                g_ptr_array_add(missing, node->name);
        }
    }
    for (guint i = 0; i < missing->len; i++)
        g_string_append_printf(text, "%s %s", i ? "," : "",
                               i < NODES_NAMED ? (const char *)missing->pdata[i] : "...");
    return g_string_free(g_string_append(text, " (see pbsnodes -l -n)"), FALSE);
}

/* For a job that fits on what is free. */
static char *courtesy_obstacle(struct jobs *jobs, const struct job *job)
{
    g_autoptr(GHashTable) shunned = NULL;
    const struct job *first = precedence_over(jobs, job, &shunned);
    g_autofree char *id = first ? job_id(jobs, first) : NULL;

    if (!placement_find_for(jobs, job, NULL, NULL))
        return g_strdup_printf("waiting for nodes other than %s, which failed to start it",
                               attrs_get(&job->notes, NOTE_AVOID));
    if (!first || find_place(jobs, job, NULL))
        return g_strdup("it is about to start");
    return g_strdup_printf("job %s comes first: it is %stime-shared, and waits for the same nodes",
                           id, job_kind(jobs, first) == KIND_ORDINARY ? "not " : "");
}

static char *node_obstacle(struct jobs *jobs, const struct job *job)
{
    const struct request *request = job->waiter.cohort->request;
    bool ever = fits(jobs, VIEW_ALL, request);

    if (ever && !fits(jobs, VIEW_USABLE, request))
        return name_missing_nodes(jobs, request);
    if (ever && placement_find(jobs, request, job_kind(jobs, job), NULL, NULL))
        return courtesy_obstacle(jobs, job);

    g_autofree char *shortage = ever ? placement_shortage(jobs, request, job_kind(jobs, job))
                                     : shortage_describe(jobs->nodes->views[VIEW_ALL], request,
                                                         jobs->config->match_policy, false);

    return g_strconcat(ever ? "waiting for other jobs to end: "
                            : "the nodes as they now are cannot hold it: ",
                       shortage, NULL);
}

const char *job_waiting_reason(struct jobs *jobs, const struct job *job)
{
    struct cohort *cohort = job->waiter.cohort;
    uint64_t epoch = jobs->config->epoch + jobs->nodes->epoch;

    if (!cohort->reason || cohort->reason_epoch != epoch) {
        g_free(cohort->reason);
        cohort->reason = policy_obstacle(jobs, job) ?: node_obstacle(jobs, job);
        cohort->reason_epoch = epoch;
    }
    return cohort->reason;
}
