#include "server/jobs/sharing.h"

#include "lib/base/text.h"
#include "lib/model/slots.h"
#include "server/jobs/ranking.h"
#include "server/jobs/supply.h"

static void free_kind(void *data)
{
    struct kind *kind = data;

    request_free(kind->request);
    g_free(kind->key);
    g_free(kind);
}

static void free_plan(void *data)
{
    struct resource_plan *plan = data;

    consumers_clear(&plan->consumers);
    g_hash_table_unref(plan->kinds);
    g_free(plan->name);
    g_free(plan);
}

GPtrArray *resource_plans_new(void)
{
    return g_ptr_array_new_with_free_func(free_plan);
}

static struct amounts capacity_of(const struct jobs *jobs, const char *groups)
{
    const struct pool *usable = jobs->nodes->views[VIEW_USABLE];
    g_autofree char *choice = groups ? g_strdelimit(g_strdup(groups), ",", '|') : NULL;
    g_autoptr(GPtrArray) hosts = choice ? pool_find(usable, (char *[]){choice, NULL},
                                                    &(struct amounts){0}, FULLEST_FIRST, INT64_MAX)
                                        : NULL;
    struct amounts capacity = hosts ? (struct amounts){0} : *pool_room(usable);

    for (guint i = 0; hosts && i < hosts->len; i++)
        amounts_add(&capacity, &((const struct host *)hosts->pdata[i])->room, 1);
    supply_read(jobs, false, &capacity);
    return capacity;
}

static void take_settings(const struct jobs *jobs, struct resource_plan *plan)
{
    static const struct attrs deleted;
    const struct attrs *settings =
        catalogue_find(&jobs->config->catalogue, OBJECT_PLAN, plan->name, NULL) ?: &deleted;
    struct consumers *tree = &plan->consumers;

    consumers_fell(tree);
    ATTRS_FOREACH (each, settings) {
        const char *with_ratio = attrs_member_of(each.name, "share_ratio");
        const char *with_limit = attrs_member_of(each.name, "limit");

        if (with_ratio)
            slot_value_parse(each.value, &consumers_branch(tree, with_ratio)->ratio);
        if (with_limit)
            g_free(vector_read(config_metrics(jobs->config), each.value,
                               &consumers_branch(tree, with_limit)->limit));
    }
    tree->capacity = capacity_of(jobs, attrs_get(settings, "resource_groups"));
    consumers_attach_leaves(tree);
    plan->spreads = text_equal(attrs_get(settings, "placement"), "spread");
    plan->config_epoch = jobs->config->epoch;
    plan->node_roster = jobs->nodes->roster;
    plan->has_news = true;
}

static gboolean has_name(const void *plan, const void *name)
{
    return text_equal(((const struct resource_plan *)plan)->name, name);
}

struct resource_plan *resource_plan_named(struct jobs *jobs, const char *name)
{
    guint index = jobs->resource_plans->len;
    bool is_known = g_ptr_array_find_with_equal_func(jobs->resource_plans, name, has_name, &index);
    struct resource_plan *plan =
        is_known ? jobs->resource_plans->pdata[index] : g_new0(struct resource_plan, 1);

    if (!is_known) {
        plan->name = g_strdup(name);
        plan->kinds = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_kind);
        consumers_init(&plan->consumers, plan);
        g_ptr_array_add(jobs->resource_plans, plan);
    }
    if (!is_known || plan->config_epoch != jobs->config->epoch
        || plan->node_roster != jobs->nodes->roster)
        take_settings(jobs, plan);
    return plan;
}

static void add_shares(GHashTable *consumers, bool only_unlisted, struct attrs *derived)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(consumers), (GCompareFunc)strcmp);

    for (const GList *at = names; at; at = at->next) {
        const struct consumer *consumer = g_hash_table_lookup(consumers, at->data);
        g_autofree char *name = g_strconcat("dominant_share.", consumer->name, NULL);
        g_autofree char *share = g_strdup_printf("%.4f", consumer_share(consumer));

        if (consumer->parent && consumer_share(consumer) > 0
            && !(only_unlisted && consumer->parent->parent))
            attrs_append(derived, name, share);
    }
}

void resource_plan_describe(const struct resource_plan *plan, struct attrs *derived)
{
    add_shares(plan->consumers.branches, false, derived);
    add_shares(plan->consumers.leaves, true, derived);
}

static struct consumer *leaf_for(struct jobs *jobs, const struct queue *queue,
                                 const struct attrs *job, const struct party *party)
{
    struct consumer *leaf =
        consumers_leaf(&resource_plan_named(jobs, queue->resource_plan)->consumers,
                       attrs_get(job, "Account_Name") ?: party->user);

    leaf->waitlist = leaf->waitlist ?: waitlist_new(ranking_appraise, jobs, false);
    return leaf;
}

struct consumer *sharing_consumer_for(struct jobs *jobs, const struct job *job)
{
    const struct queue *queue = job_queue(jobs, job);

    return queue->resource_plan ? leaf_for(jobs, queue, &job->attributes, job->party) : NULL;
}

static struct kind *kind_of(struct resource_plan *plan, const struct request *request)
{
    g_autofree char *key = request_key(request);
    struct kind *kind = g_hash_table_lookup(plan->kinds, key);

    if (!kind) {
        kind = g_new(struct kind, 1);
        *kind = (struct kind){g_steal_pointer(&key), request_copy(request), .shortest_s = FOR_EVER};
        g_hash_table_insert(plan->kinds, kind->key, kind);
    }
    return kind;
}

void sharing_count_kind(struct job *job, int sign)
{
    if (sign > 0) {
        const struct demand *demand = job->waiter.cohort->demand;

        job->kind = kind_of(resource_plan_of(job), demand->request);
        job->kind->shortest_s = MIN(job->kind->shortest_s, demand->walltime_s ?: FOR_EVER);
    }
    if (!(job->kind->jobs += sign))
        g_hash_table_remove(resource_plan_of(job)->kinds, job->kind->key);
}

/* The head wins a tie. Else the consumer that has just made room for it, by having nothing left
 * running, could take that room again with an older job. */
void sharing_note_waiters(struct job *job)
{
    struct resource_plan *plan = resource_plan_of(job);
    const struct waiter *first = waitlist_find(job->consumer->waitlist, NULL, NULL);
    uint64_t rank = first ? first->rank + 1 : NOBODY_WAITS;

    if (plan->head == job && !job->waiter.cohort)
        plan->head = NULL;
    if (plan->head && plan->head->consumer == job->consumer)
        rank = 0;
    consumer_set_first_rank(job->consumer, rank);
    plan->has_news = true;
}

void sharing_charge(struct jobs *jobs, struct job *job, int sign)
{
    if (sign > 0)
        job->consumer = sharing_consumer_for(jobs, job);
    if (!job->consumer)
        return;
    consumer_charge(job->consumer, &job->stay->total, sign);
    resource_plan_of(job)->has_news = true;
    if (sign < 0)
        job->consumer = NULL;
}

static void reorder_leaf(void *name, void *leaf, void *count)
{
    *(guint *)count += waitlist_reorder(((struct consumer *)leaf)->waitlist);
}

guint sharing_reorder(struct jobs *jobs)
{
    guint count = 0;

    for (guint i = 0; i < jobs->resource_plans->len; i++)
        g_hash_table_foreach(
            ((struct resource_plan *)jobs->resource_plans->pdata[i])->consumers.leaves,
            reorder_leaf, &count);
    return count;
}

static char *obstacle_of(const struct consumer *leaf, const struct request *request, bool now)
{
    struct amounts all = request_all(request);
    enum metric metric;
    const struct consumer *consumer = consumer_stopping(leaf, &all, now, &metric);
    const char *plan = ((const struct resource_plan *)leaf->tree->owner)->name;

    if (!consumer)
        return NULL;
    if (metric == NO_METRIC)
        return g_strdup_printf("consumer %s has a share_ratio of 0 in plan %s", consumer->name,
                               plan);

    g_autofree char *limit = amount_describe(request->metrics, metric, consumer->limit.of[metric]);

    return g_strdup_printf("%s the limit of %s for consumer %s in plan %s",
                           all.of[metric] > consumer->limit.of[metric]
                               ? "it needs more than"
                               : "running jobs leave too little of",
                           limit, consumer->name, plan);
}

char *sharing_obstacle(const struct job *job, const struct request *request)
{
    return job->consumer ? obstacle_of(job->consumer, request, true) : NULL;
}

char *sharing_cap_exceeded(struct jobs *jobs, const struct queue *queue, const struct attrs *job,
                           const struct request *request)
{
    return queue->resource_plan
             ? obstacle_of(leaf_for(jobs, queue, job, jobs_party_of(jobs, job)), request, false)
             : NULL;
}

const struct job *sharing_rival(const struct job *job, int64_t end)
{
    const struct resource_plan *plan = resource_plan_of(job);
    const struct job *head = plan && plan->head_lacks_nodes ? plan->head : NULL;

    return head && head != job && head->stay && !head->is_held_up && end >= head->stay->start
             ? head
             : NULL;
}
