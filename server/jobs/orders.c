#include "server/jobs/orders.h"

#include "lib/base/log.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "server/nodes/agents.h"
#include "server/nodes/shares.h"

/* What all of a job's nodes are sent. It grows with their number, so they share it. */
struct start_common {
    struct run_id run;
    struct attrs job;
    const struct read *environment;
};

struct start_draft {
    struct start_common *common;
    char *boot_id;
    struct attrs share;
    const struct read *script; /* NULL for a sister */
};

struct run_id job_run_id(const struct jobs *jobs, const struct job *job)
{
    return (struct run_id){job_incarnation(job), job_id(jobs, job),
                           (u_int)attrs_get_number(&job->attributes, "start_count", 0)};
}

static int64_t kill_delay(const struct jobs *jobs, const struct job *job)
{
    return config_queue_number(jobs->config, job_queue(jobs, job), "kill_delay");
}

/* What qalter -v has set is among the job's attributes, since the environment is only on disk. */
static void take_altered_variables(struct start_order *order, const struct attrs *job)
{
    ATTRS_FOREACH (each, job) {
        const char *variable = attrs_member_of(each.name, "Variable_List");

        if (variable) {
            attrs_set(&order->environment, variable, each.value);
            attrs_set(&order->job, each.name, NULL);
        }
    }
}

static GBytes *compose_start(void *data)
{
    const struct start_draft *draft = data;
    const struct start_common *common = draft->common;
    struct start_order order = {common->run, draft->boot_id};

    if ((draft->script && !draft->script->value)
        || !codec_decode(common->environment->value, CODEC(attrs), &order.environment)) {
        log_line("job %s cannot start: the store has lost its script or environment",
                 common->run.job_id);
        return NULL;
    }
    order.job = attrs_join(&common->job, &draft->share);
    take_altered_variables(&order, &common->job);
    if (draft->script) {
        order.script.script_val = (char *)g_bytes_get_data(draft->script->value, NULL);
        order.script.script_len = (u_int)g_bytes_get_size(draft->script->value);
    }

    GBytes *payload = codec_encode(CODEC(start_order), &order);

    attrs_clear(&order.job);
    attrs_clear(&order.environment);
    return payload;
}

static void clear_common(void *common)
{
    g_free(((struct start_common *)common)->run.job_id);
    attrs_clear(&((struct start_common *)common)->job);
}

static void free_start_draft(void *data)
{
    struct start_draft *draft = data;

    g_rc_box_release_full(draft->common, clear_common);
    attrs_clear(&draft->share);
    g_free(draft->boot_id);
    g_free(draft);
}

static const struct read *read_blob(const struct jobs *jobs, const struct job *job,
                                    const char *note)
{
    return batch_read(jobs->world->batch, TABLE_BLOBS, key_from_text(attrs_get(&job->notes, note)));
}

static struct start_common *common_of(const struct jobs *jobs, const struct job *job)
{
    struct start_common common = {job_run_id(jobs, job), attrs_copy(&job->attributes),
                                  read_blob(jobs, job, NOTE_ENVIRONMENT)};

    attrs_set_number(&common.job, DETAIL_KILL_DELAY, kill_delay(jobs, job));
    attrs_set(&common.job, DETAIL_LEASE, attrs_get(&job->notes, NOTE_LEASE));
    attrs_take(&common.job, DETAIL_RANKS, shares_ranks(job->shares));
    if (job->run->tenant)
        attrs_take(&common.job, DETAIL_TURNS, turns_format(&job->run->tenant->turns));
    return g_rc_box_dup(sizeof common, &common);
}

static void send_start(struct jobs *jobs, const struct job *job, struct start_common *common,
                       guint index)
{
    static const struct composer composer = {compose_start, free_start_draft};
    const struct share *share = job_share(job, index);
    struct start_draft draft = {g_rc_box_acquire(common), g_strdup(share->boot_id),
                                .script = index ? NULL : read_blob(jobs, job, NOTE_SCRIPT)};

    attrs_set_number(&draft.share, DETAIL_SHARE_INDEX, index);
    share_describe(share, &draft.share);
    batch_send_later(jobs->world->batch, share->node->peer, MSG_ORDER_START, 0, &composer,
                     g_memdup2(&draft, sizeof draft));
}

/* In a rehearsal, whoever plays the nodes looks at the job itself. */
static bool is_rehearsed(struct jobs *jobs, const struct job *job)
{
    if (jobs->rehearsed)
        g_array_append_val(jobs->rehearsed, job->key);
    return jobs->rehearsed != NULL;
}

void order_start(struct jobs *jobs, const struct job *job, const struct share *share)
{
    if (is_rehearsed(jobs, job))
        return;

    struct start_common *common = common_of(jobs, job);

    for (guint i = 0; i < job->shares->len; i++)
        if (!share || share == job_share(job, i))
            send_start(jobs, job, common, i);
    g_rc_box_release_full(common, clear_common);
    if (job->state == JOB_SUSPENDED)
        order_limits(jobs, job, share);
    if (job->run->unanswered)
        order_turns(jobs, job, share);
}

static void send_order(struct jobs *jobs, const struct job *job, const struct share *share,
                       enum message_type type, const struct attrs *details)
{
    if (is_rehearsed(jobs, job))
        return;

    g_auto(run_note) order = {job_run_id(jobs, job), attrs_copy(details)};

    if (share)
        agent_order(jobs->nodes, share->node, type, &order);
    for (guint i = 0; !share && i < job->shares->len; i++)
        if (!job_share(job, i)->ended)
            agent_order(jobs->nodes, job_share(job, i)->node, type, &order);
}

void order_limits(struct jobs *jobs, const struct job *job, const struct share *share)
{
    g_auto(Attrs) details = {0};

    ATTRS_FOREACH (each, &job->attributes)
        if (attrs_member_of(each.name, "Resource_List") || text_equal(each.name, "Rerunable"))
            attrs_append(&details, each.name, each.value);
    attrs_set(&details, DETAIL_SUSPENDED, job->state == JOB_SUSPENDED ? "True" : NULL);
    send_order(jobs, job, share, MSG_ORDER_LIMITS, &details);
}

void order_turns(struct jobs *jobs, const struct job *job, const struct share *share)
{
    g_auto(Attrs) details = {0};

    attrs_take(&details, DETAIL_TURNS, turns_format(&job->run->tenant->turns));
    if (job->run->unanswered)
        attrs_set_number(&details, DETAIL_QUESTION, job->run->asked_ms);
    send_order(jobs, job, share, MSG_ORDER_TURNS, &details);
}

void order_stop(struct jobs *jobs, const struct job *job, const struct share *share)
{
    g_auto(Attrs) details = {0};
    const char *kind = attrs_get(&job->notes, NOTE_STOP_KIND);

    attrs_set(&details, DETAIL_REASON, attrs_get(&job->notes, NOTE_STOP_REASON));
    attrs_set_number(&details, DETAIL_KILL_DELAY,
                     attrs_get_number(&job->notes, NOTE_STOP_DELAY, kill_delay(jobs, job)));
    attrs_set_number(&details, DETAIL_EXIT_STATUS,
                     text_equal(kind, STOP_DELETE)
                         ? JOB_EXIT_DELETED
                         : attrs_get_number(&job->notes, NOTE_STOP_STATUS, JOB_EXIT_LOST));
    attrs_set(&details, DETAIL_RERUN, text_equal(kind, STOP_RERUN) ? "True" : NULL);
    attrs_set(&details, DETAIL_EXITING, job->state == JOB_EXITING ? "True" : NULL);
    send_order(jobs, job, share, MSG_ORDER_STOP, &details);
}

void order_signal(struct jobs *jobs, const struct job *job, const char *signal, const char *cause)
{
    g_auto(Attrs) details = {0};

    attrs_set(&details, DETAIL_REASON, cause);

    attrs_set(&details, OPTION_SIGNAL, signal);
    send_order(jobs, job, NULL, MSG_ORDER_SIGNAL, &details);
}

void order_proceed(struct jobs *jobs, const struct job *job)
{
    send_order(jobs, job, job_share(job, 0), MSG_ORDER_PROCEED, &(struct attrs){0});
}

void order_conclude(struct jobs *jobs, const struct job *job)
{
    g_auto(Attrs) details = attrs_copy(&job->run->sister_result);

    usage_write(&job->run->sisters_used, &details);
    send_order(jobs, job, job_share(job, 0), MSG_ORDER_CONCLUDE, &details);
}

void order_message(struct jobs *jobs, const struct job *job, const char *streams,
                   const char *message)
{
    g_auto(Attrs) details = {0};

    attrs_set(&details, OPTION_STREAMS, streams);
    attrs_set(&details, OPTION_MESSAGE, message);
    send_order(jobs, job, job_share(job, 0), MSG_ORDER_MESSAGE, &details);
}

void order_stop_stray(struct jobs *jobs, const struct node *node, const struct run_id *run)
{
    g_auto(Attrs) details = {0};

    attrs_set(&details, DETAIL_REASON, "the server no longer has this job");
    /* If the job has been requeued, this run's output must not pass for its own. */
    attrs_set(&details, DETAIL_RERUN, jobs_find(jobs, run->job_id, NULL, NULL) ? "True" : NULL);
    attrs_set_number(&details, DETAIL_KILL_DELAY, 0);
    attrs_set_number(&details, DETAIL_EXIT_STATUS, JOB_EXIT_DELETED);
    agent_order(jobs->nodes, node, MSG_ORDER_STOP, &(struct run_note){*run, details});
}
