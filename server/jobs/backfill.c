#include "server/jobs/backfill.h"

#include "server/jobs/plan.h"
#include "server/jobs/supply.h"

#define MOST_CLAIMS_MOVED 8
/* So many times are tried one by one. After that the search takes growing strides. */
#define TRIES_IN_TURN 32
/* Standing reservations repeat each week, so a start that two weeks do not offer never comes. */
#define STANDING_HORIZON_S (INT64_C(15) * 24 * 3600)

/* Tenants share CPUs, so with any about, the totals say nothing. */
static struct inquiry inquiry_for(const struct wish *wish)
{
    static const struct amounts nothing;
    const struct nodes *nodes = wish->jobs->nodes;
    bool totals_hold =
        !wish->jobs->config->time_shared_queues && !g_hash_table_size(nodes->matrix->tenants);
    const struct request *request = wish->demand.request;
    struct inquiry inquiry = {world_seconds(wish->jobs->world), *pool_room(nodes->views[VIEW_FREE]),
                              totals_hold ? request->total : nothing, wish_length_s(wish)};

    if (request_draws_on_supply(request)) {
        supply_read(wish->jobs, true, &inquiry.free);
        amounts_add(&inquiry.need, &request->shared, 1);
    }
    return inquiry;
}

static struct stay *stay_at(struct wish wish, int64_t start)
{
    g_auto(Placement) placement = {0};

    wish.start = start;
    return placement_find(&wish, &placement) ? placement_stay(&wish, &placement) : NULL;
}

static GPtrArray *claimants_in_the_way(const struct wish *wish)
{
    GPtrArray *found = g_ptr_array_new();

    for (guint i = 0; i < wish->jobs->plan.claimants->len; i++) {
        struct job *job = plan_claimant(wish->jobs, i);

        if (job != wish->job && job->stay->start > wish->start
            && job->stay->start - wish->start < wish_length_s(wish))
            g_ptr_array_add(found, job);
    }
    return found;
}

/* Gives lifted claims other nodes, or leaves them all as they were. */
static bool move_claims(struct jobs *jobs, const GPtrArray *claimants)
{
    g_autoptr(GPtrArray) moved = g_ptr_array_new();

    for (guint i = 0; i == moved->len && i < claimants->len; i++) {
        const struct job *job = claimants->pdata[i];
        struct stay *stay = stay_at(wish_of(jobs, job, BY_SOFT_LIMITS), job->stay->start);

        if (stay) {
            profile_post(&jobs->plan.profile, stay);
            g_ptr_array_add(moved, stay);
        }
    }
    for (guint i = 0; i < moved->len; i++) {
        struct job *job = claimants->pdata[i];

        if (moved->len == claimants->len) {
            plan_set_claim(jobs, job, moved->pdata[i], job->is_held_up);
        } else {
            profile_lift(&jobs->plan.profile, moved->pdata[i]);
            stay_free(moved->pdata[i]);
        }
    }
    return moved->len == claimants->len;
}

static bool find_by_moving_claims(const struct wish *wish, struct placement *placement)
{
    struct profile *profile = &wish->jobs->plan.profile;
    g_autoptr(GPtrArray) claimants = claimants_in_the_way(wish);
    bool found = false;

    if (!claimants->len || claimants->len > MOST_CLAIMS_MOVED)
        return false;
    for (guint i = 0; i < claimants->len; i++)
        profile_lift(profile, ((struct job *)claimants->pdata[i])->stay);
    if (placement_find(wish, placement)) {
        g_autoptr(Stay) trial = placement_stay(wish, placement);

        /* With no walltime it is in the way of any claim, even one for an unknown time. */
        trial->end = wish->start + wish_length_s(wish);
        profile_post(profile, trial);
        found = move_claims(wish->jobs, claimants);
        profile_lift(profile, trial);
    }
    for (guint i = 0; i < claimants->len; i++)
        profile_post(profile, ((struct job *)claimants->pdata[i])->stay);
    if (!found)
        placement_clear(placement);
    return found;
}

bool backfill_find(const struct wish *wish, struct placement *placement)
{
    struct inquiry inquiry = inquiry_for(wish);

    return amounts_fit(&inquiry.free, &inquiry.need) > 0
        && (!wish->jobs->plan.claimants->len
            || profile_allows_now(&wish->jobs->plan.profile, &inquiry))
        && (placement_find(wish, placement)
            || (!wish->is_time_shared && find_by_moving_claims(wish, placement)));
}

static void add_edges(GArray *times, struct calendar *calendar, int64_t from, int64_t until)
{
    for (struct period period = {.end = from};
         period.end < until && calendar_next(calendar, period.end, &period);) {
        if (period.start > from)
            g_array_append_val(times, period.start);
        if (period.end < FOR_EVER)
            g_array_append_val(times, period.end);
    }
}

static void add_standing_edges(GArray *times, guint count, struct calendar *calendar, int64_t now)
{
    int64_t covered = now + STANDING_HORIZON_S;

    add_edges(times, calendar, now, covered);
    for (guint i = 0; i < count; i++) {
        int64_t time = g_array_index(times, int64_t, i);

        add_edges(times, calendar, MAX(time, covered), time + STANDING_HORIZON_S);
        covered = MAX(covered, time + STANDING_HORIZON_S);
    }
}

/* A job can only become able to start where a stay or a reservation ends, or one begins. */
static GArray *possible_starts(const struct wish *wish, int64_t before)
{
    const struct profile *profile = &wish->jobs->plan.profile;
    const GPtrArray *all = reservations_all(&wish->jobs->reservations);
    struct inquiry inquiry = inquiry_for(wish);
    GArray *times = profile_ends(profile, inquiry.now, before);

    for (guint i = 0; i < all->len; i++)
        add_edges(times, &(struct calendar){((struct reservation *)all->pdata[i])->calendar.life},
                  inquiry.now, FOR_EVER);
    if (all->len)
        profile_sift(profile, &(struct inquiry){inquiry.now}, times);
    for (guint i = 0, count = times->len; i < all->len; i++)
        if (((struct reservation *)all->pdata[i])->calendar.days)
            add_standing_edges(times, count, &((struct reservation *)all->pdata[i])->calendar,
                               inquiry.now);
    profile_sift(profile, &inquiry, times);
    return times;
}

static bool fits_at(struct wish wish, const GArray *times, guint index)
{
    wish.start = g_array_index(times, int64_t, index);
    return placement_find(&wish, NULL);
}

/* Strides can pass over a gap between claims, but never give a time at which the job does not fit.
 */
static struct stay *find_earliest(const struct wish *wish, const GArray *times, guint count)
{
    guint low = 0; /* it does not fit at the time before */

    while (low < count && wish->prospects
           && !prospects_reach(wish->prospects, g_array_index(times, int64_t, low)))
        low++;

    guint first = low;
    guint high = low;

    for (guint stride = 1; high < count && !fits_at(*wish, times, high);) {
        low = high + 1;
        stride *= high - first < TRIES_IN_TURN ? 1 : 2;
        high = low == count ? count : MIN(high + stride, count - 1);
    }
    if (high == count)
        return NULL;
    while (low < high) {
        guint middle = (low + high) / 2;

        if (fits_at(*wish, times, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return stay_at(*wish, g_array_index(times, int64_t, high));
}

struct stay *backfill_earliest(const struct wish *wish, int64_t before)
{
    g_autoptr(GArray) times = possible_starts(wish, before);
    guint count = 0;

    while (count < times->len && g_array_index(times, int64_t, count) < before)
        count++;

    g_autoptr(Prospects) prospects = count ? wish_prospects(wish) : NULL;
    struct wish later = *wish;

    later.prospects = prospects;
    return find_earliest(&later, times, count);
}

bool backfill_claim_holds(const struct wish *wish, const struct stay *claim)
{
    struct tenure tenure = {wish->start, claim->start, claim->end, claim->layer};

    for (guint i = 0; i < claim->visits->len; i++) {
        struct amounts room = timetable_room(stay_visit(claim, i)->timetable, &tenure);

        if (!amounts_fit(&room, &stay_visit(claim, i)->amounts))
            return false;
    }
    return claim->start > wish->start
        && !limits_node_excess(wish->job->party, claim, wish->strictness).principal;
}
