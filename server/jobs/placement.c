#include "server/jobs/placement.h"

#include "server/jobs/plan.h"
#include "server/jobs/sharing.h"
#include "server/jobs/supply.h"
#include "server/sched/shortage.h"

/* The nodes as a wish sees them. */
struct outlook {
    struct lens lens;
    const struct wish *wish;
    struct tenure tenure;
    bool reads_timetables;
    GPtrArray *barred;       /* sets of nodes */
    GHashTable *required;    /* or NULL */
    const struct job *rival; /* whose nodes it must keep off; or NULL */
};

/* The columns of the gang matrix are whole CPUs. */
bool request_is_time_shared(const struct jobs *jobs, const struct job *job,
                            const struct request *request)
{
    return jobs->config->time_shared_queues && job_queue(jobs, job)->time_sharing
        && request_has_whole_cpus(request);
}

struct wish wish_of(struct jobs *jobs, const struct job *job, enum strictness strictness)
{
    struct demand demand = job->waiter.cohort ? *job->waiter.cohort->demand : (struct demand){0};

    return (struct wish){jobs,
                         job,
                         demand,
                         demand.request && request_is_time_shared(jobs, job, demand.request),
                         world_seconds(jobs->world),
                         REGARD_ALL,
                         strictness};
}

int64_t wish_length_s(const struct wish *wish)
{
    int64_t walltime_s = wish->demand.walltime_s;

    if (!walltime_s)
        return FOR_EVER;
    return wish->is_time_shared ? plan_stretched_s(wish->jobs->config, walltime_s) : walltime_s;
}

static bool is_for_now(const struct wish *wish)
{
    return wish->start == world_seconds(wish->jobs->world);
}

bool wish_reservation(const struct wish *wish, struct reservation **reservation)
{
    const char *name = attrs_get(&wish->job->attributes, "Resource_List.advres");

    *reservation = name ? reservations_find(&wish->jobs->reservations, name) : NULL;
    return !name || *reservation;
}

bool wish_is_barred(const struct wish *wish, struct reservation *reservation, struct period *period)
{
    return !reservation->lacks && calendar_next(&reservation->calendar, wish->start, period)
        && period->start - wish->start < wish_length_s(wish)
        && !reservation_admits(reservation, wish->job->party, wish->demand.walltime_s);
}

static bool chunk_suits(const struct chunk *chunk, const struct host *host)
{
    for (char **label = chunk->labels; *label; label++)
        if (!labels_meet(host->labels, *label))
            return false;
    return amounts_fit(&host->room, &chunk->each) > 0;
}

static bool could_use(const struct job *job, const struct node *node)
{
    const struct request *request = job->waiter.cohort->demand->request;

    for (guint i = 0; i < request->chunks->len; i++)
        if (chunk_suits(request_chunk(request, i), node->hosts[VIEW_ALL]))
            return true;
    return false;
}

static void narrow(const struct lens *lens, void *owner, struct amounts *room)
{
    const struct outlook *outlook = (const struct outlook *)lens;
    const struct node *node = owner;
    bool is_closed = (outlook->required && !g_hash_table_contains(outlook->required, node))
                  || (outlook->rival && could_use(outlook->rival, node));

    for (guint i = 0; i < outlook->barred->len && !is_closed; i++)
        is_closed = g_hash_table_contains(outlook->barred->pdata[i], node);
    if (!is_closed && outlook->reads_timetables) {
        struct amounts left = timetable_room(&node->timetable, &outlook->tenure);

        amounts_cap(room, &left);
        is_closed = outlook->wish->demand.request->exclusive
                 && left.of[METRIC_CPUS] < node->timetable.capacity.of[METRIC_CPUS];
    }
    if (is_closed)
        *room = (struct amounts){0};
}

static double rank_by_allocation(const struct lens *lens, void *owner)
{
    const struct node *node = owner;
    const struct amounts *capacity = &node->timetable.capacity;
    double cpus = (double)capacity->of[METRIC_CPUS];

    switch (((const struct outlook *)lens)->wish->jobs->config->policy.allocation) {
    case ALLOCATE_EMPTIEST:
        return -(double)node->hosts[VIEW_FREE]->room.of[METRIC_CPUS];
    case ALLOCATE_SMALLEST:
        /* Memory decides between those with as many CPUs. */
        return cpus - 1 / (2 + (double)capacity->of[METRIC_MEMORY] / (1 << 20));
    case ALLOCATE_LEAST_LOADED:
        return g_ascii_strtod(attrs_get(&node->status, "loadave") ?: "0", NULL) * AMOUNT_ONE - cpus;
    default:
        return 0;
    }
}

/* A claim leaves to others as much as it can of what is free now. */
static double rank_busy_first(const struct lens *lens, void *owner)
{
    return (double)((const struct node *)owner)->hosts[VIEW_FREE]->room.of[METRIC_CPUS];
}

static double rank_by_limits(const struct lens *lens, void *owner)
{
    const struct node *node = owner;

    return limits_node_cost(((const struct outlook *)lens)->wish->job->party, node)
         + 1 / (2 + (double)node->hosts[VIEW_FREE]->room.of[METRIC_CPUS]);
}

static bool find_seats(const struct outlook *outlook, enum match_policy policy,
                       struct placement *placement)
{
    const struct jobs *jobs = outlook->wish->jobs;
    struct outlook below = *outlook;

    below.tenure.layer = LAYER_LOWER_ROW;
    return seating_find(
        jobs->nodes->matrix, outlook->wish->demand.request,
        &(struct seating_rules){policy, jobs->config->gang_rows, &outlook->lens, &below.lens},
        placement ? &placement->seating : NULL);
}

static bool search(const struct outlook *outlook, enum match_policy policy,
                   struct placement *placement)
{
    const struct wish *wish = outlook->wish;
    bool on_free = wish->regard & REGARD_RUNNING && is_for_now(wish) && !wish->preempts;

    if (on_free && wish->is_time_shared)
        return find_seats(outlook, policy, placement);
    return resolve_through(wish->jobs->nodes->views[on_free ? VIEW_FREE : VIEW_USABLE],
                           &outlook->lens, wish->demand.request, policy,
                           placement ? &placement->pieces : NULL)
        == FITS;
}

static bool search_within_limits(const struct outlook *outlook, enum match_policy policy,
                                 struct placement *placement)
{
    const struct wish *wish = outlook->wish;
    g_auto(Placement) found = {0};

    if (!search(outlook, policy, &found))
        return false;

    g_autoptr(Stay) stay = placement_stay(wish, &found);

    if (limits_node_excess(wish->job->party, stay, wish->strictness).principal)
        return false;
    if (placement) {
        *placement = found;
        found = (struct placement){0};
    }
    return true;
}

/* A job that would be on too many nodes is packed onto those that count already. */
static bool search_counting_nodes(struct outlook *outlook, struct placement *placement)
{
    enum match_policy policy = outlook->wish->jobs->config->match_policy;

    if (search_within_limits(outlook, policy, placement))
        return true;
    outlook->lens.rank = rank_by_limits;
    return search_within_limits(outlook, policy == MATCH_FLEXIBLE ? MATCH_PACK : policy, placement);
}

/* False if the wish is not within the reservation that it must run in. */
static bool heed_reservations(struct outlook *outlook)
{
    const struct wish *wish = outlook->wish;
    const GPtrArray *all = reservations_all(&wish->jobs->reservations);
    struct reservation *own;
    struct period period;

    for (guint i = 0; i < all->len; i++)
        if (wish_is_barred(wish, all->pdata[i], &period))
            g_ptr_array_add(outlook->barred, ((struct reservation *)all->pdata[i])->nodes);
    if (!wish_reservation(wish, &own))
        return false;
    outlook->required = own ? own->nodes : NULL;
    return !own
        || (calendar_next(&own->calendar, wish->start, &period) && period.start <= wish->start
            && period.end >= MIN(outlook->tenure.end, FOR_EVER));
}

/* NULL if there are none. */
static GHashTable *nodes_to_avoid(const struct wish *wish)
{
    const char *list = attrs_get(&wish->job->notes, NOTE_AVOID);

    if (!list)
        return NULL;

    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) barred = g_ptr_array_new();
    struct wish idle = *wish;

    for (char **name = names; *name; name++)
        g_hash_table_add(nodes, nodes_find(wish->jobs->nodes, *name, NULL));
    g_ptr_array_add(barred, nodes);
    idle.regard = 0;
    return search(&(struct outlook){{narrow}, &idle, .barred = barred},
                  wish->jobs->config->match_policy, NULL)
             ? g_steal_pointer(&nodes)
             : NULL;
}

static void choose_order(struct outlook *outlook)
{
    enum allocation allocation = outlook->wish->jobs->config->policy.allocation;
    const struct resource_plan *plan = resource_plan_of(outlook->wish->job);

    if (!is_for_now(outlook->wish))
        outlook->lens.rank = rank_busy_first;
    else if (plan)
        outlook->lens.filling = plan->spreads ? FILL_EVENLY : FILL_FULLEST;
    else if (allocation != ALLOCATE_TIGHTEST)
        outlook->lens.rank = rank_by_allocation;
    outlook->lens.last_first = allocation == ALLOCATE_LAST || allocation == ALLOCATE_SMALLEST;
}

/* For a later time, the profile has chosen one at which there is enough. */
static bool supply_suffices(const struct wish *wish)
{
    bool now = wish->regard & REGARD_RUNNING && is_for_now(wish);
    struct inquiry inquiry = {wish->start, .need = wish->demand.request->shared,
                              .length_s = wish_length_s(wish)};

    supply_read(wish->jobs, now, &inquiry.free);
    if (now && wish->preempts) {
        SET_FOREACH (struct job, job, wish->jobs->plan.with_qos)
            if (job->stay->yield == YIELDS_ALL)
                amounts_add(&inquiry.free, &job->stay->total, 1);
    }
    return amounts_lack(&inquiry.free, &inquiry.need) == NO_METRIC
        && (!now || !(wish->regard & REGARD_CLAIMS)
            || profile_allows_now(&wish->jobs->plan.profile, &inquiry));
}

static struct host *host_of(void *node, bool as_now)
{
    return ((struct node *)node)->hosts[as_now ? VIEW_FREE : VIEW_USABLE];
}

struct prospects *wish_prospects(const struct wish *wish)
{
    if (wish->is_time_shared || wish->preempts || !(wish->regard & REGARD_CLAIMS))
        return NULL;
    return prospects_new(&wish->jobs->plan.profile, wish->jobs->nodes->views[VIEW_FREE], host_of,
                         wish->demand.request, &wish->jobs->effort);
}

bool placement_find(const struct wish *wish, struct placement *placement)
{
    struct jobs *jobs = wish->jobs;
    g_autoptr(GPtrArray) barred = g_ptr_array_new();
    g_autoptr(GHashTable) avoided = wish->regard & REGARD_AVOIDED ? nodes_to_avoid(wish) : NULL;
    g_autoptr(Prospects) own = wish->prospects || is_for_now(wish) ? NULL : wish_prospects(wish);
    struct prospects *prospects = wish->prospects ?: own;
    struct outlook outlook = {
        .lens.effort = &jobs->effort,
        .wish = wish,
        .tenure = {world_seconds(jobs->world), wish->start, wish->start + wish_length_s(wish),
                   wish->is_time_shared ? LAYER_TOP_ROW : LAYER_ALONE, wish->preempts},
        .reads_timetables = wish->regard & REGARD_CLAIMS
                         && (jobs->plan.claimants->len || wish->preempts || !is_for_now(wish)),
        .barred = barred,
    };

    if (prospects && !prospects_reach(prospects, wish->start))
        return false;
    outlook.lens.among = prospects ? prospects->hosts : NULL;
    if (request_draws_on_supply(wish->demand.request) && !supply_suffices(wish))
        return false;
    if (wish->regard & REGARD_CLAIMS)
        outlook.rival = sharing_rival(wish->job, outlook.tenure.end);
    if (wish->regard & REGARD_RESERVATIONS && !heed_reservations(&outlook))
        return false;
    if (avoided)
        g_ptr_array_add(barred, avoided);
    if (barred->len || outlook.required || outlook.rival || outlook.reads_timetables)
        outlook.lens.narrow = narrow;
    if (placement)
        choose_order(&outlook);
    if (wish->regard & REGARD_LIMITS && limits_count_nodes(wish->job->party))
        return search_counting_nodes(&outlook, placement);
    return search(&outlook, jobs->config->match_policy, placement);
}

bool placement_fits_beside(const struct jobs *jobs, const struct request *request,
                           const struct job *rival)
{
    g_autoptr(GPtrArray) barred = g_ptr_array_new();
    g_autofree char *of_supply = supply_shortage(jobs, request, true);
    struct outlook outlook = {{narrow}, .barred = barred, .rival = rival};

    return !of_supply
        && resolve_through(jobs->nodes->views[VIEW_FREE], &outlook.lens, request,
                           jobs->config->match_policy, NULL)
               == FITS;
}

struct stay *placement_stay(const struct wish *wish, const struct placement *placement)
{
    struct stay *stay =
        stay_new(wish->start, wish->start + MIN(wish_length_s(wish), UNKNOWN_LENGTH_S),
                 wish->is_time_shared ? LAYER_TOP_ROW : LAYER_ALONE);
    const GArray *bookings = placement->seating.bookings;

    for (guint i = 0; placement->pieces && i < placement->pieces->len; i++) {
        const struct piece *piece = &g_array_index(placement->pieces, struct piece, i);

        stay_add_visit(stay, &((struct node *)piece->host->owner)->timetable, piece->amounts,
                       piece->terms.exclusive);
    }
    for (guint i = 0; bookings && i < bookings->len; i++) {
        const struct booking *booking = &g_array_index(bookings, struct booking, i);

        stay_add_visit(stay, &((struct node *)booking->site->owner)->timetable, booking->amounts,
                       booking->terms.exclusive);
    }
    amounts_add(&stay->total, &wish->demand.request->shared, 1);
    return stay;
}

char *placement_shortage(const struct wish *wish)
{
    const struct jobs *jobs = wish->jobs;
    const struct request *request = wish->demand.request;
    const struct config *config = jobs->config;
    enum match_policy policy = config->match_policy;
    char *of_supply = supply_shortage(jobs, request, true);

    if (of_supply)
        return of_supply;
    if (!wish->is_time_shared)
        return shortage_describe(jobs->nodes->views[VIEW_FREE], request, policy, true);
    if (matrix_row_count(jobs->nodes->matrix) == MOST_ROWS
        || seating_find(jobs->nodes->matrix, request, &(struct seating_rules){policy, MOST_ROWS},
                        NULL))
        return g_strdup_printf(
            "no row of the gang matrix has room for it, and the server's gang_rows is %u",
            config->gang_rows);

    g_autoptr(Pool) pool = seating_new_row_pool(jobs->nodes->matrix);

    return resolve(pool, request, policy, NULL) == FITS
             ? g_strdup("jobs that named no memory are using all that its nodes have")
             : shortage_describe(pool, request, policy, true);
}

void placement_clear(struct placement *placement)
{
    g_clear_pointer(&placement->pieces, g_array_unref);
    seating_clear(&placement->seating);
}
