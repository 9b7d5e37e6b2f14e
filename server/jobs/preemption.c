#include "server/jobs/preemption.h"

#include "server/jobs/orders.h"
#include "server/jobs/ranking.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"
#include "server/nodes/room.h"

struct victim {
    struct job *job;
    struct standing standing;
};

static struct victim *victim_at(const GArray *victims, guint index)
{
    return &g_array_index(victims, struct victim, index);
}

bool job_is_preemptor(const struct job *job)
{
    const struct principal *qos = job->party->principals[PRINCIPAL_QOS];

    return qos && qos->preemptor;
}

static bool is_going(const struct job *job)
{
    return job->state == JOB_EXITING || attrs_get(&job->notes, NOTE_STOP_KIND);
}

static int compare_standings(const struct standing *x, const struct standing *y)
{
    return (x->tier > y->tier) - (x->tier < y->tier)
             ?: (x->priority > y->priority) - (x->priority < y->priority);
}

/* Those that are going anyway cost nothing. */
static int compare_victims(const void *a, const void *b)
{
    const struct victim *x = a;
    const struct victim *y = b;

    return is_going(y->job) - is_going(x->job)
             ?: compare_standings(&x->standing, &y->standing)
             ?: job_key_compare(y->job->key, x->job->key);
}

static bool may_be_preempted(const struct jobs *jobs, const struct job *job)
{
    if (!job->party->principals[PRINCIPAL_QOS]->preemptee || job->run->tenant
        || job->state == JOB_SUSPENDED)
        return false;
    /* Only its first node can stop it for a rerun. */
    return jobs->config->policy.suspends ? !is_going(job)
                                         : job_is_rerunnable(job) && job_first_node(job)->peer;
}

/* A victim is ranked as if it waited, so that it cannot come back and pass its preemptor. */
static GArray *possible_victims(const struct wish *wish, const struct standing *own)
{
    GArray *victims = g_array_new(FALSE, FALSE, sizeof(struct victim));

    SET_FOREACH (struct job, job, wish->jobs->plan.with_qos) {
        if (!may_be_preempted(wish->jobs, job))
            continue;

        struct victim victim = {job, ranking_now(wish->jobs, job)};

        if (compare_standings(&victim.standing, own) < 0)
            g_array_append_val(victims, victim);
    }
    g_array_sort(victims, compare_victims);
    return victims;
}

/* Supposes that the first `count` victims yield, and the others do not. */
static void suppose(const struct wish *wish, const GArray *victims, guint count)
{
    enum yield yield = wish->jobs->config->policy.suspends ? YIELDS_CPUS : YIELDS_ALL;

    for (guint i = 0; i < victims->len; i++)
        victim_at(victims, i)->job->stay->yield = i < count ? yield : YIELDS_NOTHING;
}

/* Of the shortest run from the first that makes room, keeps those that the job cannot do without.
 */
static void keep_the_needed(const struct wish *wish, GArray *victims)
{
    guint low = 0;

    for (guint high = victims->len; low < high;) {
        guint middle = (low + high) / 2;

        suppose(wish, victims, middle);
        if (placement_find(wish, NULL))
            high = middle;
        else
            low = middle + 1;
    }
    suppose(wish, victims, low);
    g_array_set_size(victims, low);
    for (guint i = victims->len; i-- > 0;) {
        struct stay *stay = victim_at(victims, i)->job->stay;
        enum yield yield = stay->yield;

        stay->yield = YIELDS_NOTHING;
        if (placement_find(wish, NULL))
            g_array_remove_index(victims, i);
        else
            stay->yield = yield;
    }
}

static void displace(const struct wish *wish, struct job *victim)
{
    struct jobs *jobs = wish->jobs;
    g_autofree char *id = job_id(jobs, wish->job);
    g_autofree char *reason = g_strconcat("preempted by job ", id, NULL);

    if (!jobs->config->policy.suspends) {
        job_rerun(jobs, victim, reason, false);
        return;
    }
    attrs_set(&victim->notes, NOTE_PREEMPTED_BY, id);
    attrs_set_number(&victim->notes, NOTE_PREEMPTED_UNTIL,
                     wish->start + MIN(wish_length_s(wish), UNKNOWN_LENGTH_S));
    job_note_event(jobs, victim, "%s", reason);
    job_suspend(jobs, victim, true);
}

/* Jobs that end before those that are going anyway were backfilled into that time. Displaced, they
 * would only start again. */
static void displace_the_needed(const struct wish *wish, const GArray *victims)
{
    int64_t due = 0;

    for (guint i = 0; i < victims->len; i++)
        if (is_going(victim_at(victims, i)->job))
            due = MAX(due, victim_at(victims, i)->job->stay->end);
    for (guint i = 0; i < victims->len; i++)
        if (victim_at(victims, i)->job->stay->end > due)
            displace(wish, victim_at(victims, i)->job);
}

static enum room_made make_room(const struct wish *wish, const struct standing *own,
                                struct placement *placement)
{
    if (placement_find(wish, placement))
        return ROOM_NOW;

    g_autoptr(GArray) victims = possible_victims(wish, own);

    suppose(wish, victims, victims->len);

    bool possible = victims->len && placement_find(wish, NULL);

    if (possible)
        keep_the_needed(wish, victims);
    suppose(wish, victims, 0);
    if (!possible)
        return ROOM_NONE;
    displace_the_needed(wish, victims);
    return placement_find(wish, placement) ? ROOM_NOW : ROOM_SOON;
}

/* A job that could not have preempted one must not keep it from going on either. */
static GPtrArray *withhold_loans(struct jobs *jobs, const struct standing *own)
{
    GPtrArray *withheld = g_ptr_array_new();

    SET_FOREACH (struct job, job, jobs->plan.preempted) {
        struct standing standing = ranking_now(jobs, job);

        if (compare_standings(&standing, own) >= 0) {
            job->stay->yield = YIELDS_NOTHING;
            g_ptr_array_add(withheld, job->stay);
        }
    }
    return withheld;
}

enum room_made preemption_make_room(const struct wish *plain, struct placement *placement)
{
    if (plain->is_time_shared || !job_is_preemptor(plain->job))
        return ROOM_NONE;

    struct wish wish = *plain;
    struct standing own = ranking_now(wish.jobs, wish.job);
    g_autoptr(GPtrArray) withheld = withhold_loans(wish.jobs, &own);

    wish.preempts = true;

    enum room_made made = make_room(&wish, &own, placement);

    for (guint i = 0; i < withheld->len; i++)
        ((struct stay *)withheld->pdata[i])->yield = YIELDS_CPUS;
    return made;
}

/* Two that have lent the same CPUs take them back as they took them: the later first. */
static int compare_starts(const void *a, const void *b)
{
    int64_t x = attrs_get_number(&((const struct job *)a)->attributes, "start_time", 0);
    int64_t y = attrs_get_number(&((const struct job *)b)->attributes, "start_time", 0);

    return (x < y) - (x > y)
             ?: job_key_compare(((const struct job *)b)->key, ((const struct job *)a)->key);
}

static GPtrArray *borrowers_of(const struct job *job)
{
    GPtrArray *borrowers = g_ptr_array_new();

    for (guint i = 0; i < job->shares->len; i++)
        share_add_borrowers(job_share(job, i), borrowers);
    return borrowers;
}

/* The latest end of the jobs that have its CPUs, or 0 if none has. */
static int64_t borrowed_until(struct jobs *jobs, const struct job *job)
{
    g_autoptr(GPtrArray) borrowers = borrowers_of(job);
    int64_t until = 0;

    for (guint i = 0; i < borrowers->len; i++) {
        const struct share *share = borrowers->pdata[i];
        const struct job *other = jobs_by_key(jobs, share->job);

        if (!share->lent || compare_starts(other, job) < 0)
            until = MAX(until, other->stay->end);
    }
    return until;
}

/* Other preemptors may have joined the first, or that may have been given more time. */
static void follow_borrowers(struct jobs *jobs, struct job *job)
{
    int64_t until = borrowed_until(jobs, job);

    if (!until) {
        job_suspend(jobs, job, false);
    } else if (until != attrs_get_number(&job->notes, NOTE_PREEMPTED_UNTIL, 0)) {
        attrs_set_number(&job->notes, NOTE_PREEMPTED_UNTIL, until);
        job_transition(jobs, job, EVENT_CHANGE);
    }
}

void preemption_resume(struct jobs *jobs)
{
    g_autoptr(GList) preempted =
        g_list_sort(g_hash_table_get_keys(jobs->plan.preempted), compare_starts);

    for (const GList *at = preempted; at; at = at->next)
        if (attrs_get(&((const struct job *)at->data)->notes, NOTE_PREEMPTED_BY))
            follow_borrowers(jobs, at->data);
}

const struct job *preemption_borrower(struct jobs *jobs, const struct job *job)
{
    g_autoptr(GPtrArray) borrowers = borrowers_of(job);

    for (guint i = 0; i < borrowers->len; i++) {
        const struct share *share = borrowers->pdata[i];

        if (!share->lent)
            return jobs_by_key(jobs, share->job);
    }
    return NULL;
}
