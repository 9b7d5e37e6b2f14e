#include "server/jobs/schedule.h"

#include "server/jobs/arrays.h"
#include "server/jobs/backfill.h"
#include "server/jobs/heads.h"
#include "server/jobs/obstacles.h"
#include "server/jobs/pe_range.h"
#include "server/jobs/plan.h"
#include "server/jobs/preemption.h"
#include "server/jobs/ranking.h"
#include "server/jobs/routing.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"

/* See schedule.h. */
#define EFFORT_OF_OFFER 10
#define EFFORT_OF_START 300
#define EFFORT_OF_SHARE 100
#define EFFORT_OF_TURN 20000

struct pass {
    struct jobs *jobs;
    bool started_preemptor;
};

static const struct request *request_of(const struct job *job)
{
    return job->waiter.cohort->demand->request;
}

static bool is_over(const struct job *job, enum strictness strictness)
{
    return limits_excess(job->party, request_of(job), strictness).principal != NULL;
}

/* A job that a reservation holds up may have long to wait, and takes no other job's turn to claim.
 */
static bool may_claim(const struct jobs *jobs, const struct job *job, bool is_held_up)
{
    const struct principal *qos = job->party->principals[PRINCIPAL_QOS];
    guint all = jobs->plan.claimants->len;
    guint alike = is_held_up ? jobs->plan.held_up_count : all - jobs->plan.held_up_count;

    return all < MOST_RESERVED_JOBS && !(qos && qos->no_reservation)
        && (alike < jobs->config->policy.reservation_depth || job_is_preemptor(job) || job->consumer
            || job->waiter.cohort->standing.tier == TIER_AGED);
}

static bool could_claim(struct jobs *jobs, const struct job *job)
{
    return may_claim(jobs, job, false)
        || (reservations_all(&jobs->reservations)->len && may_claim(jobs, job, true));
}

static bool is_held_up(const struct wish *wish)
{
    return reservations_all(&wish->jobs->reservations)->len
        && !placement_fits(*wish, REGARD_RESERVATIONS);
}

/* Without a claim on the room that is being made for it, a job would see it filled again. */
static enum offer_result make_claim(struct jobs *jobs, struct job *job, const struct wish *wish,
                                    enum room_made made)
{
    bool held_up = could_claim(jobs, job) && is_held_up(wish);
    bool may = made == ROOM_SOON || may_claim(jobs, job, held_up);
    struct stay *claim =
        may && placement_fits(*wish, REGARD_LIMITS) ? backfill_earliest(wish, FOR_EVER) : NULL;

    if (!claim)
        return OFFER_BLOCKED;
    plan_set_claim(jobs, job, claim, held_up);
    waitlist_set_apart(jobs->waitlist, &job->waiter);
    return OFFER_TAKEN;
}

/* If the claim has to move later, then later jobs' claims must not be what it waits for. */
static enum offer_result renew_claim(struct jobs *jobs, struct job *job, const struct wish *wish)
{
    bool holds = backfill_claim_holds(wish, job->stay) && is_held_up(wish) == job->is_held_up;
    struct stay *earlier = holds ? backfill_earliest(wish, job->stay->start) : NULL;

    if (earlier) {
        plan_set_claim(jobs, job, earlier, job->is_held_up);
    } else if (holds) {
        profile_post(&jobs->plan.profile, job->stay);
    } else {
        plan_drop_claims_after(jobs, job);
        plan_drop_claim(jobs, job);
        return OFFER_AGAIN;
    }
    return OFFER_BLOCKED;
}

static enum offer_result start(const struct wish *wish, struct job *job,
                               struct placement *placement)
{
    struct jobs *jobs = wish->jobs;
    bool is_backfilled = plan_claimant_before(jobs, job) || job->list != jobs->waitlist;

    pe_range_widen(wish, placement);
    plan_redeem_claim(jobs, job);
    job = array_single_out(jobs, job, task_key(job->key.number, job->waiter.index));
    attrs_set(&job->attributes, "backfilled", is_backfilled ? "True" : NULL);
    job_start(jobs, job, placement);
    jobs->effort += EFFORT_OF_START + EFFORT_OF_SHARE * job->shares->len;
    /* Its plan's next job keeps its place among those of other queues. */
    if (job->consumer)
        heads_choose(jobs);
    return OFFER_TAKEN;
}

/* Whether a job that has found no place has failed for nothing that is its owner's own. */
static bool speaks_for_its_shape(const struct wish *wish)
{
    const GPtrArray *all = reservations_all(&wish->jobs->reservations);

    for (guint i = 0; i < all->len; i++)
        if (reservation_has_guests(all->pdata[i])
            && wish_is_barred(wish, all->pdata[i], &(struct period){0}))
            return false;
    return (!could_claim(wish->jobs, wish->job) || !placement_fits(*wish, 0))
        && !job_is_preemptor(wish->job) && !limits_count_nodes(wish->job->party)
        && !wish->jobs->principals.has_preemptor && !plan_has_claim_after(wish->jobs, wish->job);
}

static enum offer_result start_or_claim(struct pass *pass, struct job *job, struct wish wish)
{
    struct jobs *jobs = pass->jobs;
    g_auto(Placement) placement = {0};

    /* The room that it would take may have come free since earlier jobs were offered. */
    if (waitlist_pass_is_outdated(jobs->waitlist) && !job->stay && backfill_find(&wish, &placement))
        return OFFER_FROM_THE_TOP;
    /* No later job's claim binds it. With no walltime it would be in the way of them all. */
    if (plan_has_claim_after(jobs, job)
        && (job->stay ? !wish.demand.walltime_s : placement_fits(wish, REGARD_LIMITS)))
        plan_drop_claims_after(jobs, job);
    if (job->stay)
        profile_lift(&jobs->plan.profile, job->stay);

    enum room_made made = obstacle_claimant(jobs, job) ? ROOM_NONE
                        : backfill_find(&wish, &placement)
                            ? ROOM_NOW
                            : preemption_make_room(&wish, &placement);

    pass->started_preemptor |= made == ROOM_NOW && job_is_preemptor(job);
    if (made == ROOM_NOW)
        return start(&wish, job, &placement);

    enum offer_result result =
        job->stay ? renew_claim(jobs, job, &wish) : make_claim(jobs, job, &wish, made);

    if (job->stay)
        job->stay->is_being_cleared = made == ROOM_SOON;
    else if (result == OFFER_BLOCKED && speaks_for_its_shape(&wish))
        return OFFER_SHAPE_BLOCKED;
    return result;
}

/* Most jobs of a long queue are turned away here. */
static bool is_hopeless(struct jobs *jobs, const struct job *job, enum offer_result *result)
{
    const struct amounts *free = pool_room(jobs->nodes->views[VIEW_FREE]);

    if (job->stay || jobs->config->time_shared_queues || amounts_fit(free, &request_of(job)->total)
        || job_is_preemptor(job) || could_claim(jobs, job) || plan_has_claim_after(jobs, job))
        return false;

    const struct principal *qos = job->party->principals[PRINCIPAL_QOS];

    *result = free->of[METRIC_CPUS] || jobs->config->has_had_slots || jobs->principals.has_preemptor
                   || (qos && qos->no_reservation)
                ? OFFER_SHAPE_BLOCKED
                : OFFER_NO_ROOM;
    return true;
}

/* A rehearsal holds up no loop, and must come out the same whatever its size. */
static bool is_spent(const struct jobs *jobs)
{
    return jobs->effort > EFFORT_OF_TURN && !jobs->rehearsed;
}

static enum offer_result offer(void *context, struct waiter *waiter)
{
    struct pass *pass = context;
    struct jobs *jobs = pass->jobs;
    struct job *job = job_of_waiter(waiter);
    enum offer_result result;

    if (is_spent(jobs))
        return OFFER_PAUSE;
    jobs->effort += EFFORT_OF_OFFER;
    /* Its queue has become one since the job came. */
    if (queue_is_routing(job_queue(jobs, job))) {
        job_transition(jobs, job, EVENT_CHANGE);
        return OFFER_TAKEN;
    }
    if (!jobs->config->policy.backfill && plan_claimant_before(jobs, job)) {
        plan_drop_claims_after(jobs, job);
        plan_drop_claim(jobs, job);
        return OFFER_NO_ROOM;
    }
    if (is_hopeless(jobs, job, &result))
        return result;
    jobs->plan.met_soft_limit |= is_over(job, BY_SOFT_LIMITS) ? !is_over(job, BY_HARD_LIMITS)
                                                              : limits_count_nodes(job->party);

    struct wish wish = wish_of(jobs, job, BY_SOFT_LIMITS);

    if (!is_over(job, BY_SOFT_LIMITS) && !job_is_stopped_by_rules(&wish))
        return start_or_claim(pass, job, wish);
    plan_drop_claim(jobs, job);
    return job_is_switched_off(&wish) ? OFFER_SHAPE_BLOCKED : OFFER_BLOCKED;
}

/* What is left over goes to jobs that are past a soft limit. They get no claims. */
static enum offer_result offer_leftovers(void *context, struct waiter *waiter)
{
    struct jobs *jobs = context;
    struct job *job = job_of_waiter(waiter);
    struct wish wish = wish_of(jobs, job, BY_HARD_LIMITS);
    g_auto(Placement) placement = {0};

    if (waitlist_has_blocked_shape(jobs->waitlist, waiter))
        return OFFER_SHAPE_BLOCKED;
    if (job->stay || !(is_over(job, BY_SOFT_LIMITS) || limits_count_nodes(job->party))
        || is_over(job, BY_HARD_LIMITS) || obstacle_claimant(jobs, job)
        || job_is_stopped_by_rules(&wish) || !backfill_find(&wish, &placement))
        return OFFER_BLOCKED;
    return start(&wish, job, &placement);
}

bool schedule_take_up_changes(struct jobs *jobs)
{
    bool reconfigured = jobs->seen_config_epoch != jobs->config->epoch;
    bool changed =
        reconfigured || jobs->order_is_obsolete || jobs->seen_node_gains != jobs->nodes->gains;

    principals_refresh(&jobs->principals);
    reservations_store_choices(&jobs->reservations);
    if (reconfigured || jobs->seen_node_roster != jobs->nodes->roster)
        plan_drop_claims(jobs);
    if (changed)
        waitlist_unblock(jobs->waitlist);
    if (ranking_review(jobs, reconfigured)) {
        plan_sort_claims(jobs);
        waitlist_unblock(jobs->waitlist);
    }
    if (waitlist_is_unblocked(jobs->waitlist))
        heads_reconsider(jobs);
    heads_choose(jobs);
    jobs->seen_config_epoch = jobs->config->epoch;
    jobs->seen_node_gains = jobs->nodes->gains;
    jobs->seen_node_roster = jobs->nodes->roster;
    return changed;
}

static void run_pass(struct jobs *jobs, bool changed)
{
    struct pass pass = {jobs};

    if (!waitlist_has_news(jobs->waitlist))
        return;
    if (waitlist_has_jobs(jobs->waitlist))
        plan_follow_tenants(jobs);

    enum offer_result end = waitlist_pass(jobs->waitlist, offer, &pass);
    bool goes_on =
        end == OFFER_PAUSE || (jobs->plan.has_paused && waitlist_is_unblocked(jobs->waitlist));

    if (!goes_on && end != OFFER_NO_ROOM && jobs->plan.met_soft_limit) {
        waitlist_unblock(jobs->waitlist);
        waitlist_pass(jobs->waitlist, offer_leftovers, jobs);
    }
    jobs->plan.met_soft_limit &= goes_on;
    if ((changed || pass.started_preemptor) && g_hash_table_size(jobs->plan.preempted))
        preemption_resume(jobs);
    plan_set_alarm(jobs);
}

static bool backfill_in_plans(struct jobs *jobs)
{
    g_auto(Placement) placement = {0};
    struct job *job = heads_find_backfill(jobs, &placement);

    if (!job)
        return false;

    struct wish wish = wish_of(jobs, job, BY_HARD_LIMITS);

    start(&wish, job, &placement);
    return true;
}

/* Ending the loop's sleep is all that it has to do. */
static void on_resumption(void *context, struct alarm *alarm)
{
}

void jobs_schedule(struct jobs *jobs)
{
    bool changed = schedule_take_up_changes(jobs);

    jobs->plan.resumption.ring = on_resumption;
    if (jobs->order_is_obsolete) {
        alarm_set_after(jobs->world, &jobs->plan.resumption, 0);
        return;
    }
    run_pass(jobs, changed);
    while (!is_spent(jobs) && (heads_choose(jobs) || backfill_in_plans(jobs)))
        run_pass(jobs, false);
    if (is_spent(jobs) || waitlist_is_reordering(jobs->waitlist)
        || (waitlist_has_news(jobs->waitlist) && jobs->plan.has_paused))
        alarm_set_after(jobs->world, &jobs->plan.resumption, 0);
    jobs->plan.has_paused = is_spent(jobs);
}
