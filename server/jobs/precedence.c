#include "server/jobs/precedence.h"

#include "server/jobs/placement.h"

static enum job_kind other_kind(enum job_kind kind)
{
    return kind == KIND_ORDINARY ? KIND_TIME_SHARED : KIND_ORDINARY;
}

static const struct job *first_of_kind(const struct jobs *jobs, enum job_kind kind)
{
    const struct precedence *first = &jobs->precedence[kind];
    const struct job *job = first->claimed ? jobs_by_key(jobs, first->job) : NULL;

    return job && job->waiter.cohort ? job : NULL;
}

bool precedence_review(struct jobs *jobs, bool anew)
{
    bool lost = false;

    for (enum job_kind kind = 0; kind < KIND_COUNT; kind++)
        lost |= jobs->precedence[kind].claimed && !first_of_kind(jobs, kind);
    for (enum job_kind kind = 0; (lost || anew) && kind < KIND_COUNT; kind++)
        jobs->precedence[kind].claimed = false;
    /* The reasons why jobs wait may have changed. */
    jobs->nodes->epoch += lost;
    return lost;
}

/* One that could not start even with the other kind gone would hold that up for nothing. */
void precedence_claim(struct jobs *jobs, const struct job *job)
{
    enum job_kind kind = job_kind(jobs, job);
    const struct job *first = first_of_kind(jobs, kind);
    const struct request *request = job->waiter.cohort->request;

    if ((first && !waiter_precedes(&job->waiter, &first->waiter))
        || (kind == KIND_ORDINARY && request_cpus(request) > seating_open_cpus(jobs->nodes->matrix))
        || resolve(jobs->nodes->views[VIEW_USABLE], request, jobs->config->match_policy, NULL)
               != FITS)
        return;
    jobs->precedence[kind] = (struct precedence){true, job->key};
    jobs->nodes->epoch++;
}

/* NULL if a chunk could go anywhere. */
static GHashTable *nodes_named_by(const struct jobs *jobs, const struct request *request)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);

        if (!*chunk->labels)
            return NULL;

        g_autoptr(GPtrArray) hosts = pool_find(jobs->nodes->views[VIEW_USABLE], chunk->labels,
                                               &chunk->each, FULLEST_FIRST, INT64_MAX);

        for (guint j = 0; j < hosts->len; j++)
            g_hash_table_add(nodes, ((struct host *)hosts->pdata[j])->owner);
    }
    return g_steal_pointer(&nodes);
}

static bool kind_runs_on(struct jobs *jobs, enum job_kind kind, GHashTable *nodes)
{
    int64_t time_shared = g_hash_table_size(jobs->nodes->matrix->tenants);

    if (!nodes)
        return kind == KIND_TIME_SHARED
                 ? time_shared > 0
                 : tally_running(census_tally(&jobs->census, NULL)) > time_shared;
    SET_FOREACH (struct node, node, nodes)
        if ((kind == KIND_TIME_SHARED ? node->site->seats->len
                                      : node->shares->len - node->site->seats->len)
            > 0)
            return true;
    return false;
}

const struct job *precedence_over(struct jobs *jobs, const struct job *job, GHashTable **nodes)
{
    enum job_kind kind = job_kind(jobs, job);
    const struct job *first = first_of_kind(jobs, other_kind(kind));

    if (!first || !waiter_precedes(&first->waiter, &job->waiter))
        return NULL;

    g_autoptr(GHashTable) named = nodes_named_by(jobs, first->waiter.cohort->request);

    if (!kind_runs_on(jobs, kind, named))
        return NULL;
    *nodes = g_steal_pointer(&named);
    return first;
}
