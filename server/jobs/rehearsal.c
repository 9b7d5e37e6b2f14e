#include "server/jobs/rehearsal.h"

#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/gang.h"
#include "server/jobs/orders.h"
#include "server/jobs/plan.h"
#include "server/jobs/runs.h"
#include "server/jobs/settle.h"

struct rehearsal {
    struct jobs *jobs;
    struct rehearsal_cast cast;
    GHashTable *parts; /* by job key */
    peer_id last_peer;
};

/* A run that is being played. */
struct part {
    struct job_key job;
    struct alarm end;
    int64_t run_s;
    /* Of a time-shared job: what switches have cost it by `counted_us` of its turns, and since. */
    double lost_us;
    int64_t counted_us;
    double loss_rate;
};

static void free_part(void *part)
{
    alarm_cancel(&((struct part *)part)->end);
    g_free(part);
}

static void end_run(struct rehearsal *rehearsal, struct job *job)
{
    const char *stop = attrs_get(&job->notes, NOTE_STOP_KIND);
    g_auto(Attrs) result = {0};

    attrs_set(&result, DETAIL_EXIT_STATUS, attrs_get(&job->notes, NOTE_STOP_STATUS) ?: "0");
    attrs_set(&result, DETAIL_REASON, attrs_get(&job->notes, NOTE_STOP_REASON));
    attrs_set(&result, DETAIL_RERUN, text_equal(stop, STOP_RERUN) ? "True" : NULL);
    if (!stop && rehearsal->cast.on_end)
        rehearsal->cast.on_end(rehearsal->cast.context, job);
    g_hash_table_remove(rehearsal->parts, &job->key);
    job_end_run(rehearsal->jobs, job, &result);
}

static void on_part_over(void *context, struct alarm *alarm)
{
    struct rehearsal *rehearsal = context;
    const struct part *part = G_STRUCT_MEMBER_P(alarm, -G_STRUCT_OFFSET(struct part, end));

    end_run(rehearsal, jobs_by_key(rehearsal->jobs, part->job));
}

static struct part *part_of(struct rehearsal *rehearsal, const struct job *job)
{
    const struct rehearsal_cast *cast = &rehearsal->cast;
    struct part *part = g_hash_table_lookup(rehearsal->parts, &job->key);

    if (part)
        return part;
    part = g_new(struct part, 1);
    *part = (struct part){job->key,
                          {.ring = on_part_over, .context = rehearsal},
                          cast->run_time_s(cast->context, job)};
    g_hash_table_insert(rehearsal->parts, &part->job, part);
    if (cast->on_start)
        cast->on_start(cast->context, job);
    return part;
}

/* When its present turns will have let it run for long enough. */
static int64_t end_of_turns_ms(const struct rehearsal *rehearsal, const struct job *job,
                               struct part *part)
{
    const struct turns *turns = &job->run->tenant->turns;
    int64_t low_ms = world_steady_ms(rehearsal->jobs->world);
    int64_t run_us = gang_time_run_by_us(job, low_ms * 1000);

    part->lost_us += (double)(run_us - part->counted_us) * part->loss_rate;
    part->counted_us = run_us;
    part->loss_rate = turns->period > 1
                        ? MIN((double)rehearsal->cast.switch_us / (double)turns->slice_us, 0.9)
                        : 0;

    double left_us = (double)(part->run_s * G_USEC_PER_SEC - run_us) + part->lost_us;
    int64_t more_us = (int64_t)(MAX(left_us, 0) / (1 - part->loss_rate));
    int64_t high_ms =
        (MAX(low_ms * 1000, turns->from_us) + (more_us + turns->slice_us) * turns->period) / 1000
        + 1;

    while (low_ms < high_ms) {
        int64_t middle_ms = (low_ms + high_ms) / 2;

        if (gang_time_run_by_us(job, middle_ms * 1000) >= run_us + more_us)
            high_ms = middle_ms;
        else
            low_ms = middle_ms + 1;
    }
    return low_ms - rehearsal->jobs->world->skew_ms;
}

static void obey(struct rehearsal *rehearsal, struct job *job)
{
    struct jobs *jobs = rehearsal->jobs;
    struct part *part = part_of(rehearsal, job);
    const struct tenant *tenant = job->run->tenant;

    alarm_cancel(&part->end);
    /* An answer from a node that is down would not count, and be asked for again without end. */
    for (guint i = 0; tenant && i < job->shares->len; i++)
        if (job_share(job, i)->node->peer)
            gang_excuse(jobs, job, job_share(job, i));
    if (job->state == JOB_EXITING || attrs_get(&job->notes, NOTE_STOP_KIND))
        end_run(rehearsal, job);
    else if (job->state == JOB_SUSPENDED || part->run_s == RUNS_FOR_EVER)
        return;
    else if (!tenant)
        alarm_set(jobs->world, &part->end,
                  (world_seconds(jobs->world) + MAX(part->run_s - job_seconds_run(jobs, job), 0))
                      * 1000);
    else if (tenant->turns.slots)
        alarm_set(jobs->world, &part->end, end_of_turns_ms(rehearsal, job, part));
}

static gboolean note_if_running(void *place, void *job, void *ordered)
{
    if (job_is_running(job))
        g_array_append_val(ordered, ((struct job *)job)->key);
    return FALSE;
}

struct rehearsal *rehearsal_new(struct jobs *jobs, const struct rehearsal_cast *cast)
{
    struct rehearsal rehearsal = {
        jobs, *cast, g_hash_table_new_full(job_key_hash, job_key_equal, NULL, free_part)};

    jobs->rehearsed = g_array_new(FALSE, FALSE, sizeof(struct job_key));
    g_tree_foreach(jobs->in_order, note_if_running, jobs->rehearsed);
    return g_memdup2(&rehearsal, sizeof rehearsal);
}

void rehearsal_free(struct rehearsal *rehearsal)
{
    g_clear_pointer(&rehearsal->jobs->rehearsed, g_array_unref);
    g_hash_table_unref(rehearsal->parts);
    g_free(rehearsal);
}

void rehearsal_raise_node(struct rehearsal *rehearsal, struct node *node)
{
    node->peer = ++rehearsal->last_peer;
    node_changed(rehearsal->jobs->nodes, node, false);
}

/* Says whether that may have made more possible. */
static bool obey_orders(struct rehearsal *rehearsal)
{
    struct jobs *jobs = rehearsal->jobs;
    bool any = jobs->rehearsed->len > 0;

    for (guint i = 0; i < jobs->rehearsed->len; i++) {
        struct job *job = jobs_by_key(jobs, g_array_index(jobs->rehearsed, struct job_key, i));

        if (job && job_is_running(job))
            obey(rehearsal, job);
    }
    g_array_set_size(jobs->rehearsed, 0);
    return any;
}

void rehearsal_settle(struct rehearsal *rehearsal)
{
    struct world *world = rehearsal->jobs->world;

    obey_orders(rehearsal);
    do
        jobs_settle(rehearsal->jobs);
    while (obey_orders(rehearsal) || world_next_alarm_ms(world) <= world->now_ms);
    if (!batch_is_empty(world->batch))
        batch_free(world_take_batch(world));
}

bool rehearsal_step(struct rehearsal *rehearsal, int64_t until_ms)
{
    struct world *world = rehearsal->jobs->world;
    int64_t next_ms = MIN(world_next_alarm_ms(world), until_ms);
    bool is_event = next_ms != INT64_MAX && next_ms == world_next_alarm_ms(world);

    if (next_ms != INT64_MAX)
        world->now_ms = MAX(world->now_ms, next_ms);
    if (is_event)
        rehearsal_settle(rehearsal);
    return is_event;
}
