#include "server/jobs/obstacles.h"

#include <inttypes.h>

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "server/jobs/arrays.h"
#include "server/jobs/backfill.h"
#include "server/jobs/pe_use.h"
#include "server/jobs/plan.h"
#include "server/jobs/quotas.h"
#include "server/jobs/sharing.h"
#include "server/jobs/supply.h"
#include "server/sched/shortage.h"

#define NODES_NAMED 4
#define LONGEST_ADVISED_S (INT64_C(366) * 24 * 3600)

/* In the order in which they are looked for. */
enum cause {
    CAUSE_STOPPED,
    CAUSE_QUOTA,
    CAUSE_LIMIT,
    CAUSE_TOO_LARGE,
    CAUSE_NODES_DOWN,
    CAUSE_NODE_LIMIT,
    CAUSE_NO_RESERVATION,
    CAUSE_RESERVATION,
    CAUSE_BUSY,
    CAUSE_AVOIDED,
    CAUSE_SHARE,
    CAUSE_CLAIM,
    CAUSE_NONE
};

static char *switched_off(const struct wish *wish)
{
    const struct jobs *jobs = wish->jobs;
    const struct queue *queue = job_queue(jobs, wish->job);

    if (jobs->closing)
        return g_strdup("the server is being shut down");
    if (!attrs_is_true(&jobs->config->settings, "scheduling"))
        return g_strdup("scheduling is off (qmgr -c 'set server scheduling = true' turns it on)");
    if (!attrs_is_true(&queue->attributes, "started"))
        return g_strdup_printf(
            "queue %s is stopped (qmgr -c 'set queue %s started = true' starts it)", queue->name,
            queue->name);
    if (jobs->config->policy.is_external)
        return g_strdup("the external scheduler has yet to start it");
    return NULL;
}

static char *over_quota(const struct wish *wish)
{
    const struct job *job = wish->job;
    int64_t slots = job->key.part ? array_limit_reached(wish->jobs, job) : 0;

    if (slots)
        return g_strdup_printf("its array may run %" PRId64 " task%s at once", slots,
                               plural(slots));
    return pe_obstacle(wish->jobs, &job->attributes)
             ?: quotas_obstacle(wish->jobs->config, job_queue(wish->jobs, job), job->party,
                                wish->demand.request) ?: sharing_obstacle(job, wish->demand.request);
}

bool job_is_switched_off(const struct wish *wish)
{
    g_autofree char *why = switched_off(wish);

    return why != NULL;
}

bool job_is_stopped_by_rules(const struct wish *wish)
{
    g_autofree char *why = switched_off(wish) ?: over_quota(wish);

    return why != NULL;
}

/* If a requeued job started elsewhere meanwhile, it could take that preemptor over a limit. The
 * preemptor's victims would then start again, and the two could displace others in turn for ever.
 */
static const struct job *awaited_preemptor(const struct jobs *jobs, const struct job *job)
{
    for (guint i = 0; jobs->principals.has_preemptor && i < jobs->plan.claimants->len; i++) {
        const struct job *other = plan_claimant(jobs, i);

        if (other->stay->is_being_cleared && waiter_precedes(&other->waiter, &job->waiter))
            return attrs_get_number(&job->attributes, "start_count", 0) ? other : NULL;
    }
    return NULL;
}

const struct job *obstacle_claimant(const struct jobs *jobs, const struct job *job)
{
    const struct principal *qos = job->party->principals[PRINCIPAL_QOS];

    return !jobs->config->policy.backfill || (qos && qos->no_backfill)
             ? plan_claimant_before(jobs, job)
             : awaited_preemptor(jobs, job);
}

/* On an idle cluster, if need be; else on what is free. */
static struct excess node_excess(struct wish wish)
{
    g_auto(Placement) placement = {0};
    unsigned regard = placement_fits(wish, REGARD_LIMITS) ? REGARD_RUNNING : 0;

    wish.regard = regard;
    if (!limits_count_nodes(wish.job->party) || placement_fits(wish, regard | REGARD_LIMITS)
        || !placement_find(&wish, &placement))
        return (struct excess){0};

    g_autoptr(Stay) stay = placement_stay(&wish, &placement);

    return limits_node_excess(wish.job->party, stay, BY_HARD_LIMITS);
}

static struct excess excess_of(const struct wish *wish)
{
    return limits_excess(wish->job->party, wish->demand.request, BY_HARD_LIMITS);
}

static char *over_limit(const struct wish *wish)
{
    struct excess excess = excess_of(wish);

    return excess.principal ? excess_describe(&excess) : NULL;
}

static char *over_node_limit(const struct wish *wish)
{
    struct excess excess =
        limits_count_nodes(wish->job->party) ? node_excess(*wish) : (struct excess){0};

    return excess.principal ? excess_describe(&excess) : NULL;
}

static char *too_large(const struct wish *wish)
{
    const struct pool *all = wish->jobs->nodes->views[VIEW_ALL];
    enum match_policy policy = wish->jobs->config->match_policy;

    if (resolve(all, wish->demand.request, policy, NULL) == FITS)
        return supply_shortage(wish->jobs, wish->demand.request, false);

    g_autofree char *shortage = shortage_describe(all, wish->demand.request, policy, false);

    return g_strconcat("the nodes as they now are cannot hold it: ", shortage, NULL);
}

/* Names a few of the nodes that the request could use, were they up and online. */
static char *nodes_down(const struct wish *wish)
{
    const struct request *request = wish->demand.request;

    if (placement_fits(*wish, 0))
        return NULL;

    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    GString *text = g_string_new("nodes that it needs are down or offline:");

    for (guint i = 0; i < request->chunks->len && missing->len <= NODES_NAMED; i++) {
        const struct chunk *chunk = request_chunk(request, i);
        g_autoptr(GPtrArray) hosts = pool_find(wish->jobs->nodes->views[VIEW_ALL], chunk->labels,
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

static char *without_its_reservation(const struct wish *wish)
{
    struct reservation *own;

    if (!wish_reservation(wish, &own))
        return g_strdup_printf("it must run in reservation %.100s, and there is none of that name",
                               attrs_get(&wish->job->attributes, "Resource_List.advres"));
    if (own && !reservation_admits(own, wish->job->party, wish->demand.walltime_s))
        return g_strdup_printf("it must run in reservation %s, which is not open to it", own->name);
    return NULL;
}

static char *period_text(const struct jobs *jobs, struct period period)
{
    g_autofree char *from = format_date(period.start);
    g_autofree char *until = plan_knows_time(jobs, period.end) ? format_date(period.end) : NULL;

    return g_strconcat("from ", from, until ? " to " : " on", until, NULL);
}

/* The earliest that it would run into. */
static struct reservation *barring_reservation(const struct wish *wish, struct period *first)
{
    const GPtrArray *all = reservations_all(&wish->jobs->reservations);
    struct reservation *found = NULL;
    struct period period;

    for (guint i = 0; i < all->len; i++)
        if (wish_is_barred(wish, all->pdata[i], &period)
            && (!found || period.start < first->start)) {
            found = all->pdata[i];
            *first = period;
        }
    return found;
}

static char *reserved_for_others(const struct wish *wish)
{
    unsigned regard = placement_fits(*wish, REGARD_RUNNING) ? REGARD_RUNNING : 0;
    struct period period = {0};
    struct reservation *own;

    wish_reservation(wish, &own);
    if (placement_fits(*wish, regard | REGARD_RESERVATIONS))
        return NULL;

    const struct reservation *barring = own ? NULL : barring_reservation(wish, &period);

    if (!barring && !(own && calendar_next(&own->calendar, wish->start, &period)))
        return g_strdup("the reservation that it must run in has no period left");

    g_autofree char *when = period_text(wish->jobs, period);

    return own ? g_strdup_printf("it must fit within the nodes and the time of reservation %s, %s",
                                 own->name, when)
               : g_strdup_printf("%sit would run into reservation %s, %s",
                                 wish->demand.walltime_s ? "" : "with no walltime ", barring->name,
                                 when);
}

static char *nodes_busy(const struct wish *wish)
{
    if (placement_fits(*wish, REGARD_RUNNING))
        return NULL;

    g_autofree char *shortage = placement_shortage(wish);

    return g_strconcat("waiting for other jobs to end: ", shortage, NULL);
}

static char *avoiding_nodes(const struct wish *wish)
{
    if (placement_fits(*wish, REGARD_RUNNING | REGARD_AVOIDED))
        return NULL;
    return g_strdup_printf("waiting for nodes other than %s, which failed to start it",
                           attrs_get(&wish->job->notes, NOTE_AVOID));
}

static bool fits_beside_other_claims(const struct wish *wish)
{
    struct stay *own = wish->job->stay;

    if (own)
        profile_lift(&wish->jobs->plan.profile, own);

    bool fits = placement_find(wish, NULL);

    if (own)
        profile_post(&wish->jobs->plan.profile, own);
    return fits;
}

/* The earliest claim without which the job could start; else the earliest of all. */
static const struct job *claimant_in_the_way(const struct wish *wish)
{
    struct jobs *jobs = wish->jobs;
    const struct job *earliest = NULL;
    const struct job *alone = NULL;

    for (guint i = 0; i < jobs->plan.claimants->len; i++) {
        const struct job *other = plan_claimant(jobs, i);

        if (other == wish->job)
            continue;
        if (!earliest || other->stay->start < earliest->stay->start)
            earliest = other;
        if (alone || i >= NODES_NAMED)
            continue;
        profile_lift(&jobs->plan.profile, other->stay);
        alone = fits_beside_other_claims(wish) ? other : NULL;
        profile_post(&jobs->plan.profile, other->stay);
    }
    return alone ?: earliest;
}

static char *behind_head(const struct wish *wish)
{
    const struct job *head = sharing_rival(wish->job, wish->start + wish_length_s(wish));

    if (!head || placement_find(wish, NULL))
        return NULL;

    g_autofree char *id = job_id(wish->jobs, head);
    g_autofree char *consumer = text_printable(head->consumer->name);

    return g_strdup_printf(
        "in plan %s it is the turn of consumer %s, and room is being kept for its job %s",
        resource_plan_of(head)->name, consumer, id);
}

static char *behind_claim(const struct wish *wish)
{
    const struct job *barrier = obstacle_claimant(wish->jobs, wish->job);
    const struct job *first = barrier
                                ?: fits_beside_other_claims(wish) ? NULL
                                                                  : claimant_in_the_way(wish);

    if (!first)
        return NULL;

    g_autofree char *id = job_id(wish->jobs, first);
    g_autofree char *date =
        plan_knows_time(wish->jobs, first->stay->start) ? format_date(first->stay->start) : NULL;

    if (barrier && barrier == awaited_preemptor(wish->jobs, wish->job))
        return g_strdup_printf("job %s comes first, and jobs are being requeued for it", id);
    if (barrier)
        return g_strdup_printf("job %s comes first, and %s", id,
                               wish->jobs->config->policy.backfill
                                   ? "this job's QOS has no_backfill"
                                   : "the server's backfill is off");
    return g_strdup_printf(
        "job %s comes first and has a reservation%s%s, which this job %s", id, date ? " for " : "",
        date ?: "", wish->demand.walltime_s ? "would delay" : "might delay: it has no walltime");
}

static char *about_to_start(const struct wish *wish)
{
    return g_strdup("it is about to start");
}

static const struct {
    char *(*find)(const struct wish *wish);
    const char *eligibility;
    const char *remedy;
} causes[] = {
    [CAUSE_STOPPED] = {switched_off, "stopped",
                       "An operator starts its queue and the server's scheduling, or an external "
                       "scheduler chooses it"},
    [CAUSE_QUOTA] = {over_quota, "limited",
                     "Jobs that count towards that limit end, or it is raised"},
    [CAUSE_LIMIT] = {over_limit, "limited"},
    [CAUSE_TOO_LARGE] = {too_large, "unfit",
                         "It asks for less, with qalter -l; or nodes are added"},
    [CAUSE_NODES_DOWN] = {nodes_down, "unfit",
                          "Those nodes are back and online. Until then it holds up no other job"},
    [CAUSE_NODE_LIMIT] = {over_node_limit, "limited"},
    [CAUSE_NO_RESERVATION] =
        {without_its_reservation, "unfit",
         "An operator makes such a reservation for it, or qalter -l advres= names another"},
    [CAUSE_RESERVATION] = {reserved_for_others, "eligible",
                           "It fits the time and the nodes that the reservations leave to it"},
    [CAUSE_BUSY] = {nodes_busy, "eligible",
                    "Enough running jobs end, and those before it have started"},
    [CAUSE_AVOIDED] = {avoiding_nodes, "eligible",
                       "Other nodes come free, or releasehold lets it try those again"},
    [CAUSE_SHARE] = {behind_head, "eligible", "That job starts"},
    [CAUSE_CLAIM] = {behind_claim, "eligible", "That job starts"},
    [CAUSE_NONE] = {about_to_start, "eligible", "Nothing more is needed"},
};

static const struct cohort *find_cause(struct jobs *jobs, const struct job *job)
{
    struct cohort *cohort = job->waiter.cohort;
    uint64_t epoch = jobs->config->epoch + jobs->nodes->epoch;

    if (cohort->reason && cohort->reason_epoch == epoch)
        return cohort;

    struct wish wish = wish_of(jobs, job, BY_HARD_LIMITS);

    principals_refresh(&jobs->principals);
    g_free(cohort->reason);
    cohort->cause = 0;
    while (!(cohort->reason = causes[cohort->cause].find(&wish)))
        cohort->cause++;
    cohort->reason_epoch = epoch;
    return cohort;
}

const char *job_waiting_reason(struct jobs *jobs, const struct job *job)
{
    return find_cause(jobs, job)->reason;
}

const char *job_eligibility(struct jobs *jobs, const struct job *job)
{
    return causes[find_cause(jobs, job)->cause].eligibility;
}

/* The longest with which it could start now, or 0. */
static int64_t walltime_that_fits(struct wish wish)
{
    int64_t low = 0;

    for (int64_t high = wish.demand.walltime_s ?: LONGEST_ADVISED_S; low < high;) {
        wish.demand.walltime_s = (low + high + 1) / 2;
        if (fits_beside_other_claims(&wish))
            low = wish.demand.walltime_s;
        else
            high = wish.demand.walltime_s - 1;
    }
    return low;
}

char *job_waiting_remedy(struct jobs *jobs, const struct job *job)
{
    enum cause cause = find_cause(jobs, job)->cause;
    struct wish wish = wish_of(jobs, job, BY_HARD_LIMITS);

    if (cause == CAUSE_LIMIT || cause == CAUSE_NODE_LIMIT) {
        struct excess excess = cause == CAUSE_LIMIT ? excess_of(&wish) : node_excess(wish);

        return excess.principal ? excess_remedy(&excess) : NULL;
    }

    bool is_planned = job->stay && plan_knows_time(jobs, job->stay->start);
    g_autofree char *date = is_planned ? format_date(job->stay->start) : NULL;
    int64_t walltime_s =
        (cause == CAUSE_RESERVATION || cause == CAUSE_SHARE || cause == CAUSE_CLAIM)
                && !obstacle_claimant(jobs, job)
            ? walltime_that_fits(wish)
            : 0;
    g_autofree char *walltime = format_duration(walltime_s);
    GString *remedy = g_string_new(causes[cause].remedy);

    if (is_planned)
        g_string_printf(remedy, "Its own reservation begins, by %s", date);
    if (walltime_s)
        g_string_append_printf(remedy, ". With a walltime of up to %s it would start now",
                               walltime);
    return g_string_free(remedy, FALSE);
}
