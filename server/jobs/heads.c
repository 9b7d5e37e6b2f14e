#include "server/jobs/heads.h"

#include "server/jobs/backfill.h"
#include "server/jobs/obstacles.h"
#include "server/jobs/plan.h"
#include "server/jobs/sharing.h"
#include "server/jobs/states.h"

struct search {
    struct jobs *jobs;
    struct placement *placement;
};

static struct resource_plan *plan_at(const struct jobs *jobs, guint index)
{
    return jobs->resource_plans->pdata[index];
}

void heads_reconsider(struct jobs *jobs)
{
    for (guint i = 0; i < jobs->resource_plans->len; i++) {
        struct resource_plan *plan = resource_plan_named(jobs, plan_at(jobs, i)->name);

        plan->consumers.eras[FOR_HEAD]++;
        plan->consumers.eras[FOR_BACKFILL]++;
        plan->has_news = true;
    }
}

static bool is_allowed(const struct wish *wish)
{
    return !limits_excess(wish->job->party, wish->demand.request, BY_HARD_LIMITS).principal
        && !job_is_stopped_by_rules(wish);
}

static bool could_be_head(void *jobs, struct waiter *waiter)
{
    struct wish wish = wish_of(jobs, job_of_waiter(waiter), BY_HARD_LIMITS);

    return is_allowed(&wish) && placement_fits(wish, REGARD_LIMITS);
}

/* The present head is not in its consumer's list, but is one of its jobs. */
static void *pick_head(void *jobs, struct consumer *leaf)
{
    struct job *head = ((struct resource_plan *)leaf->tree->owner)->head;
    struct waiter *first = waitlist_find(leaf->waitlist, could_be_head, jobs);

    if (head && head->consumer == leaf && (!first || waiter_precedes(&head->waiter, first))
        && could_be_head(jobs, &head->waiter))
        return head;
    return first ? job_of_waiter(first) : NULL;
}

/* A victim's consumer becomes the neediest. Were its job the head, it would only start again. */
static bool is_preempting(struct jobs *jobs, struct job *head)
{
    return head && head->stay && head->stay->is_being_cleared && could_be_head(jobs, &head->waiter);
}

static bool choose_head(struct jobs *jobs, struct resource_plan *plan)
{
    struct job *old = plan->head;
    struct job *head = is_preempting(jobs, old)
                         ? old
                         : consumers_search(&plan->consumers, FOR_HEAD, pick_head, jobs);

    if (head != old) {
        plan->head = head;
        plan->head_lacks_nodes = false;
        plan->consumers.eras[FOR_BACKFILL]++;
        if (old)
            job_change_waitlist(jobs, old, old->consumer->waitlist);
        if (head)
            job_change_waitlist(jobs, head, jobs->waitlist);
    }
    plan->has_news = false;
    return head != old;
}

/* Another queue's job may have taken the head to a limit. The pass has then dropped its claim. */
bool heads_choose(struct jobs *jobs)
{
    bool changed = false;

    for (guint i = 0; i < jobs->resource_plans->len; i++) {
        struct resource_plan *plan = plan_at(jobs, i);

        if (plan->has_news || (plan->head && !plan->head->stay))
            changed |= choose_head(jobs, plan);
    }
    return changed;
}

static bool can_start(void *context, struct waiter *waiter)
{
    const struct search *search = context;
    const struct job *job = job_of_waiter(waiter);

    if ((waiter->cohort->demand->walltime_s ?: FOR_EVER) >= job->kind->room_s)
        return false;

    struct wish wish = wish_of(search->jobs, job, BY_HARD_LIMITS);

    return is_allowed(&wish) && !obstacle_claimant(search->jobs, job)
        && backfill_find(&wish, search->placement);
}

static void *pick_backfill(void *search, struct consumer *leaf)
{
    struct waiter *first = waitlist_find(leaf->waitlist, can_start, search);

    return first ? job_of_waiter(first) : NULL;
}

static void look_at_claim(struct jobs *jobs, struct resource_plan *plan)
{
    const struct job *head = plan->head;
    int64_t start = head->stay ? head->stay->start : 0;
    bool lacks_nodes = start
                    && (resolve(jobs->nodes->views[VIEW_FREE], head->waiter.cohort->demand->request,
                                jobs->config->match_policy, NULL)
                        != FITS);

    if (start != plan->claim_start || lacks_nodes != plan->head_lacks_nodes) {
        plan->consumers.eras[FOR_BACKFILL]++;
        jobs->nodes->epoch++;
    }
    plan->claim_start = start;
    plan->head_lacks_nodes = lacks_nodes;
}

/* The gang matrix may have room where no CPU is free. */
static int64_t room_for(const struct jobs *jobs, const struct resource_plan *plan,
                        const struct request *request)
{
    bool keeps_nodes = plan->head_lacks_nodes && !plan->head->is_held_up;

    if (jobs->config->time_shared_queues)
        return INT64_MAX;
    if (!placement_fits_beside(jobs, request, NULL))
        return 0;
    return !keeps_nodes || placement_fits_beside(jobs, request, plan->head)
             ? INT64_MAX
             : plan->claim_start - world_seconds(jobs->world);
}

static bool may_have_room(const struct jobs *jobs, const struct resource_plan *plan)
{
    bool may = false;
    GHashTableIter kinds;

    g_hash_table_iter_init(&kinds, plan->kinds);
    for (struct kind *kind; g_hash_table_iter_next(&kinds, NULL, (void **)&kind);) {
        kind->room_s = room_for(jobs, plan, kind->request);
        may |= kind->shortest_s < kind->room_s;
    }
    return may;
}

static struct job *find_backfill(struct jobs *jobs, struct resource_plan *plan,
                                 struct placement *placement)
{
    if (!plan->head
        || (!jobs->config->policy.backfill && plan->head->stay && !plan->head->is_held_up))
        return NULL;
    look_at_claim(jobs, plan);
    if (!consumers_are_searched(&plan->consumers, FOR_BACKFILL) && !may_have_room(jobs, plan))
        consumers_skip_search(&plan->consumers, FOR_BACKFILL);
    return consumers_search(&plan->consumers, FOR_BACKFILL, pick_backfill,
                            &(struct search){jobs, placement});
}

struct job *heads_find_backfill(struct jobs *jobs, struct placement *placement)
{
    struct job *job = NULL;

    for (guint i = 0; !job && i < jobs->resource_plans->len; i++)
        job = find_backfill(jobs, plan_at(jobs, i), placement);
    return job;
}
