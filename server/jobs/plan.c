#include "server/jobs/plan.h"

#include <inttypes.h>

#include "server/jobs/gang.h"
#include "server/jobs/sharing.h"
#include "server/nodes/shares.h"

int64_t job_seconds_run(const struct jobs *jobs, const struct job *job)
{
    if (job->run->tenant)
        return gang_time_run_ms(jobs, job) / 1000;

    int64_t now = world_seconds(jobs->world);
    int64_t until = attrs_get_number(&job->notes, NOTE_SUSPENDED_AT, now)
                  - attrs_get_number(&job->notes, NOTE_SUSPENDED_FOR, 0);

    return MAX(until - attrs_get_number(&job->attributes, "start_time", now), 0);
}

/* Its last turn may be a whole round away. */
int64_t plan_stretched_s(const struct config *config, int64_t seconds)
{
    int64_t round_us = (config->gang_rows - 1) * config->gang_slice_us;

    return seconds * config->gang_rows + (round_us + G_USEC_PER_SEC - 1) / G_USEC_PER_SEC;
}

static int64_t latest_end(const struct jobs *jobs, const struct job *job)
{
    int64_t now = world_seconds(jobs->world);
    int64_t walltime_s = job_walltime_s(&job->attributes);
    int64_t left_s = walltime_s - job_seconds_run(jobs, job);
    int64_t goes_on_at =
        job->state != JOB_SUSPENDED
            ? now
            : MAX(attrs_get_number(&job->notes, NOTE_PREEMPTED_UNTIL, FOR_EVER), now);
    int64_t unknown = attrs_get_number(&job->attributes, "start_time", now) + UNKNOWN_LENGTH_S;

    if (attrs_get(&job->notes, NOTE_STOP_KIND))
        return MIN(job->stay->end,
                   now + 1 + config_queue_number(jobs->config, job_queue(jobs, job), "kill_delay"));
    if (!walltime_s)
        return unknown;
    if (job->run->tenant && left_s > 0)
        left_s = plan_stretched_s(jobs->config, left_s);
    return MIN(goes_on_at + left_s, unknown);
}

static enum layer layer_of(const struct jobs *jobs, const struct job *job)
{
    if (!job->run->tenant)
        return LAYER_ALONE;
    return job->run->tenant->row + 1 >= jobs->config->gang_rows ? LAYER_TOP_ROW : LAYER_LOWER_ROW;
}

static void begin_stay(struct jobs *jobs, struct job *job)
{
    job->stay = stay_new(0, FOR_EVER, LAYER_ALONE);
    for (guint i = 0; i < job->shares->len; i++) {
        const struct share *share = job_share(job, i);
        struct visit *visit = stay_add_visit(job->stay, &share->node->timetable, share->amounts,
                                             share->terms.exclusive);

        visit->seat = share->time_shared ? share->cpus : NULL;
    }
    principals_count(job->party, job->shares, +1);
    sharing_charge(jobs, job, +1);
    if (job->party->principals[PRINCIPAL_QOS])
        g_hash_table_add(jobs->plan.with_qos, job);
}

static void charge_for(struct jobs *jobs, struct job *job, double part_of_time)
{
    double cpus = part_of_time * (double)job->stay->total.of[METRIC_CPUS] / AMOUNT_ONE;

    if (cpus != job->run->charged_cpus)
        principals_charge(&jobs->principals, job->party, cpus - job->run->charged_cpus);
    job->run->charged_cpus = cpus;
}

/* Says whether that is a change to a stay that was posted. */
static bool update_stay(struct jobs *jobs, const struct job *job)
{
    struct stay *stay = job->stay;
    int64_t end = latest_end(jobs, job);
    enum layer layer = layer_of(jobs, job);
    bool was_posted = stay->is_posted;

    /* Worked out between a tenant's turns, its end can seem a round later than it is. */
    if (job->run->tenant && end > stay->end && stay->end > world_seconds(jobs->world)
        && end - stay->end <= plan_stretched_s(jobs->config, 1))
        end = stay->end;
    if (was_posted && stay->end == end && stay->layer == layer)
        return false;
    profile_lift(&jobs->plan.profile, stay);
    stay->end = end;
    stay->layer = layer;
    profile_post(&jobs->plan.profile, stay);
    return was_posted;
}

void plan_follow(struct jobs *jobs, struct job *job)
{
    const struct tenant *tenant = job->run->tenant;
    bool lends = job->state == JOB_SUSPENDED && attrs_get(&job->notes, NOTE_PREEMPTED_UNTIL);

    if (!job->stay)
        begin_stay(jobs, job);
    if (update_stay(jobs, job) && !tenant)
        jobs->nodes->gains++;
    if (lends != (job->stay->yield == YIELDS_CPUS)) {
        job->stay->yield = lends ? YIELDS_CPUS : YIELDS_NOTHING;
        for (guint i = 0; i < job->shares->len; i++)
            share_lend(jobs->nodes, job_share(job, i), lends);
        g_hash_table_remove(jobs->plan.preempted, job);
        if (lends)
            g_hash_table_add(jobs->plan.preempted, job);
    }
    charge_for(jobs, job, tenant ? tenant_share(tenant) : job->state != JOB_SUSPENDED);
}

void plan_forget(struct jobs *jobs, struct job *job)
{
    charge_for(jobs, job, 0);
    principals_count(job->party, job->shares, -1);
    sharing_charge(jobs, job, -1);
    g_hash_table_remove(jobs->plan.with_qos, job);
    g_hash_table_remove(jobs->plan.preempted, job);
    profile_lift(&jobs->plan.profile, job->stay);
    g_clear_pointer(&job->stay, stay_free);
}

void plan_follow_tenants(struct jobs *jobs)
{
    SET_FOREACH (struct tenant, tenant, jobs->nodes->matrix->tenants)
        update_stay(jobs, jobs_by_key(jobs, tenant->job));
}

static void free_claim(struct jobs *jobs, struct job *job)
{
    jobs->plan.held_up_count -= job->is_held_up;
    job->is_held_up = false;
    profile_lift(&jobs->plan.profile, job->stay);
    g_clear_pointer(&job->stay, stay_free);
    /* The reasons why jobs wait may have changed. */
    jobs->nodes->epoch++;
    job_announce(jobs, job);
}

/* A pass comes to a job without a claim only after all that have one. */
void plan_set_claim(struct jobs *jobs, struct job *job, struct stay *claim, bool is_held_up)
{
    if (job->stay)
        free_claim(jobs, job);
    else
        g_ptr_array_add(jobs->plan.claimants, job);
    job->stay = claim;
    job->is_held_up = is_held_up;
    jobs->plan.held_up_count += is_held_up;
    profile_post(&jobs->plan.profile, claim);
    job_announce(jobs, job);
    jobs->nodes->epoch++;
}

void plan_redeem_claim(struct jobs *jobs, struct job *job)
{
    if (!job->stay)
        return;
    g_ptr_array_remove(jobs->plan.claimants, job);
    free_claim(jobs, job);
}

void plan_drop_claim(struct jobs *jobs, struct job *job)
{
    if (job->stay)
        waitlist_unblock(jobs->waitlist);
    plan_redeem_claim(jobs, job);
}

static struct job *last_claimant(const struct jobs *jobs)
{
    guint count = jobs->plan.claimants->len;

    return count ? plan_claimant(jobs, count - 1) : NULL;
}

bool plan_has_claim_after(const struct jobs *jobs, const struct job *job)
{
    return last_claimant(jobs) && waiter_precedes(&job->waiter, &last_claimant(jobs)->waiter);
}

void plan_drop_claims_after(struct jobs *jobs, const struct job *job)
{
    while (plan_has_claim_after(jobs, job))
        plan_drop_claim(jobs, last_claimant(jobs));
}

void plan_drop_claims(struct jobs *jobs)
{
    while (last_claimant(jobs))
        plan_drop_claim(jobs, last_claimant(jobs));
}

static int compare_claimants(const void *a, const void *b)
{
    const struct waiter *x = &(*(struct job *const *)a)->waiter;
    const struct waiter *y = &(*(struct job *const *)b)->waiter;

    return waiter_precedes(y, x) - waiter_precedes(x, y);
}

void plan_sort_claims(struct jobs *jobs)
{
    g_ptr_array_sort(jobs->plan.claimants, compare_claimants);
}

const struct job *plan_claimant_before(const struct jobs *jobs, const struct job *job)
{
    for (guint i = 0; i < jobs->plan.claimants->len; i++) {
        const struct job *first = plan_claimant(jobs, i);

        if (!first->is_held_up)
            return waiter_precedes(&first->waiter, &job->waiter) ? first : NULL;
    }
    return NULL;
}

static void on_claim_due(void *context, struct alarm *alarm)
{
    waitlist_unblock(((struct jobs *)context)->waitlist);
}

void plan_set_alarm(struct jobs *jobs)
{
    struct alarm *alarm = &jobs->plan.alarm;
    int64_t next = FOR_EVER;

    for (guint i = 0; i < jobs->plan.claimants->len; i++)
        next = MIN(next, plan_claimant(jobs, i)->stay->start);
    alarm->ring = on_claim_due;
    alarm->context = jobs;
    if (plan_knows_time(jobs, next))
        alarm_set(jobs->world, alarm, MAX(next, world_seconds(jobs->world) + 1) * 1000);
    else
        alarm_cancel(alarm);
}

struct leg {
    char *node;
    struct attrs amounts; /* by name, since the other core may give metrics other places */
};

static void clear_leg(void *leg)
{
    g_free(((struct leg *)leg)->node);
    attrs_clear(&((struct leg *)leg)->amounts);
}

struct claim_copy plan_copy_claim(const struct job *job)
{
    const struct stay *stay = job->stay;
    GArray *legs = g_array_sized_new(FALSE, FALSE, sizeof(struct leg), stay->visits->len);

    g_array_set_clear_func(legs, clear_leg);
    for (guint i = 0; i < stay->visits->len; i++) {
        const struct node *node = stay_visit(stay, i)->timetable->owner;
        struct leg leg = {g_strdup(node->name)};

        amounts_write(job->waiter.cohort->demand->request->metrics, &stay_visit(stay, i)->amounts,
                      &leg.amounts);
        g_array_append_val(legs, leg);
    }
    return (struct claim_copy){job->key,    stay->start,     stay->end,
                               stay->layer, job->is_held_up, legs};
}

void plan_adopt_claim(struct jobs *jobs, const struct claim_copy *copy)
{
    struct job *job = jobs_by_key(jobs, copy->job);

    if (!job || job->state != JOB_QUEUED || job->list != jobs->waitlist)
        return;

    struct stay *stay = stay_new(copy->start, copy->end, copy->layer);

    for (guint i = 0; i < copy->legs->len; i++) {
        const struct leg *leg = &g_array_index(copy->legs, struct leg, i);
        struct node *node = nodes_find(jobs->nodes, leg->node, NULL);

        if (node)
            stay_add_visit(stay, &node->timetable,
                           amounts_read(config_metrics(jobs->config), &leg->amounts), false);
    }
    amounts_add(&stay->total, &job->waiter.cohort->demand->request->shared, 1);
    plan_set_claim(jobs, job, stay, copy->is_held_up);
    waitlist_set_apart(jobs->waitlist, &job->waiter);
    plan_sort_claims(jobs);
}

void plan_describe(const struct jobs *jobs, const struct job *job, struct attrs *derived)
{
    int64_t resume_by = attrs_get_number(&job->notes, NOTE_PREEMPTED_UNTIL, FOR_EVER);

    if (plan_knows_time(jobs, resume_by))
        attrs_set_number(derived, "resume_by", resume_by);
    if (job_is_running(job) || !job->stay)
        return;

    GString *hosts = g_string_new(NULL);

    for (guint i = 0; i < job->stay->visits->len; i++) {
        const struct visit *visit = stay_visit(job->stay, i);

        g_string_append_printf(hosts, "%s%s:ppn=%" PRId64, i ? "+" : "",
                               ((const struct node *)visit->timetable->owner)->name,
                               amount_rounded_up(visit->amounts.of[METRIC_CPUS]));
    }
    attrs_take(derived, "reserved_hosts", g_string_free(hosts, !hosts->len));
    if (plan_knows_time(jobs, job->stay->start))
        attrs_set_number(derived, "reserved_start", job->stay->start);
}
