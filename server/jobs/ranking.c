#include "server/jobs/ranking.h"

#include "server/jobs/sharing.h"

/* As in Maui, for its priority a job with no walltime has 100 days. */
#define ASSUMED_WALLTIME_S (INT64_C(100) * 24 * 3600 - 1)
/* Sorting must not take up the loop. */
#define COHORTS_SORTED_PER_MS 50
#define COHORTS_SORTED_AT_ONCE 4000

int64_t job_queued_since(const struct job *job)
{
    return attrs_get_number(&job->notes, NOTE_RANK_TIME,
                            attrs_get_number(&job->attributes, "ctime", 0));
}

static double expected_run_s(const struct policy *policy, const struct party *party,
                             const struct demand *demand)
{
    const int64_t *last_s = party->principals[PRINCIPAL_USER]->last_runs_s;
    int64_t limit_s = demand->walltime_s ?: ASSUMED_WALLTIME_S;

    if (!policy->predicts || !last_s[0])
        return (double)limit_s;
    return (double)MIN((last_s[0] + (last_s[1] ?: last_s[0])) / 2, limit_s);
}

static struct appraisal appraise(struct jobs *jobs, const struct party *party,
                                 const struct demand *demand, int64_t waited_s)
{
    const struct policy *policy = &jobs->config->policy;
    const struct amounts *total = &demand->request->total;
    double cpus = (double)total->of[METRIC_CPUS] / AMOUNT_ONE;
    double run_s = expected_run_s(policy, party, demand);
    struct appraisal appraisal = {{
        [FACTOR_JOB] = MIN(demand->priority, policy->max_job_priority),
        [FACTOR_NODES] = (double)demand->request->node_count,
        [FACTOR_CPUS] = cpus,
        [FACTOR_MEMORY] = (double)total->of[METRIC_MEMORY] / AMOUNT_ONE / 1024,
        [FACTOR_WALLTIME] = run_s,
        [FACTOR_CPU_SECONDS] = run_s * cpus,
        [FACTOR_QUEUE_TIME] = (double)waited_s / 60,
        [FACTOR_XFACTOR] = ((double)waited_s + run_s) / MAX(run_s, (double)policy->xfactor_min_s),
    }};

    EACH_PRINCIPAL (principal, party) {
        appraisal.factors[FACTOR_PRIORITY + principal->kind] = principal->priority;
        if (policy->metering.depth && principal->target.percent > 0)
            appraisal.factors[FACTOR_FAIRSHARE + principal->kind] =
                fairshare_factor(&principal->target, principal_usage(&jobs->principals, principal),
                                 policy->fairshare_as_ratio);
    }
    priority_add_up(&policy->weights, &appraisal);
    return appraisal;
}

/* A job that came after the moment of appraisal has waited less than no time. */
static struct standing standing_of(struct jobs *jobs, const struct party *party,
                                   const struct demand *demand, int64_t waited_s)
{
    int64_t age_s = jobs->config->policy.overtake_age_s;

    if (demand->system_priority)
        return (struct standing){TIER_SYSTEM, SYSTEM_PRIORITY_BASE + demand->system_priority};
    if (age_s && waited_s >= age_s)
        return (struct standing){TIER_AGED, (double)waited_s / 60};
    return (struct standing){TIER_ORDINARY, appraise(jobs, party, demand, waited_s).priority};
}

struct standing ranking_appraise(void *context, const struct cohort *cohort)
{
    struct jobs *jobs = context;

    return standing_of(jobs, cohort->owner.party, cohort->demand,
                       jobs->ranked_ms / 1000 - cohort->since);
}

static int64_t waited_s(const struct jobs *jobs, const struct job *job)
{
    return MAX(world_seconds(jobs->world) - job_queued_since(job), 0);
}

/* A pass asks about each running preemptee for each waiting preemptor. */
static struct standing standing_of_running(struct jobs *jobs, const struct job *job)
{
    if (job->run->standing_ms != jobs->world->now_ms
        || job->run->standing_epoch != jobs->config->epoch) {
        g_autoptr(Need) need = jobs_need(jobs, &job->attributes);

        job->run->standing = standing_of(jobs, job->party, &need->demand, waited_s(jobs, job));
        job->run->standing_ms = jobs->world->now_ms;
        job->run->standing_epoch = jobs->config->epoch;
    }
    return job->run->standing;
}

struct standing ranking_now(struct jobs *jobs, const struct job *job)
{
    return job_is_running(job)
             ? standing_of_running(jobs, job)
             : standing_of(jobs, job->party, job->waiter.cohort->demand, waited_s(jobs, job));
}

bool ranking_review(struct jobs *jobs, bool reconfigured)
{
    int64_t now_ms = jobs->world->now_ms;
    bool is_rested = now_ms < jobs->ranked_ms
                  || now_ms - jobs->ranked_ms >= jobs->ranked_cohorts / COHORTS_SORTED_PER_MS;
    bool is_under_way = waitlist_is_reordering(jobs->waitlist);
    /* A pause is no news: else each pass that needs two turns would call for the next. */
    bool has_news =
        (jobs->plan.has_paused ? waitlist_is_unblocked : waitlist_has_news)(jobs->waitlist);

    if (reconfigured
        || (!is_under_way && jobs->config->policy.order_drifts && has_news && is_rested)) {
        jobs->ranked_ms = now_ms;
        jobs->ranked_cohorts = 0;
        waitlist_begin_reorder(jobs->waitlist);
    } else if (!is_under_way) {
        return false;
    }
    jobs->order_is_obsolete |= reconfigured;
    if (!waitlist_reorder_some(jobs->waitlist, jobs->rehearsed ? G_MAXUINT : COHORTS_SORTED_AT_ONCE,
                               &jobs->ranked_cohorts))
        return false;
    jobs->order_is_obsolete = false;
    jobs->ranked_cohorts += sharing_reorder(jobs);
    return true;
}

static void add_figure(GString *list, const char *name, double value)
{
    g_string_append_printf(list, "%s%s=%.4f", list->len ? "," : "", name, value);
}

void ranking_describe(struct jobs *jobs, const struct job *job, struct attrs *derived)
{
    static const char *const names[COMPONENT_COUNT] = {"credentials", "fairshare", "size",
                                                       "service"};
    g_autoptr(Need) need = jobs_need(jobs, &job->attributes);

    if (!need)
        return;

    struct standing standing = standing_of(jobs, job->party, &need->demand, waited_s(jobs, job));
    struct appraisal appraisal = appraise(jobs, job->party, &need->demand, waited_s(jobs, job));
    GString *factors = g_string_new(NULL);
    GString *components = g_string_new(NULL);

    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
        if (appraisal.factors[factor] != 0)
            add_figure(factors, factor_name(factor), appraisal.factors[factor]);
    for (enum component part = 0; part < COMPONENT_COUNT; part++)
        add_figure(components, names[part], appraisal.components[part]);
    attrs_set_number(derived, "cpu_count", request_cpus(need->demand.request));
    attrs_setf(derived, "start_priority", "%.4f", standing.priority);
    attrs_set_number(derived, "priority_tier", standing.tier);
    attrs_take(derived, "priority_factors", g_string_free(factors, FALSE));
    attrs_take(derived, "priority_components", g_string_free(components, FALSE));
}
