#include "server/jobs/orders.h"

#include "lib/base/log.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "server/nodes/agents.h"

struct start_draft {
    struct start_order order;
    const struct read *script;
    const struct read *environment;
};

static struct run_id current_run(const struct jobs *jobs, const struct job *job)
{
    return (struct run_id){job_incarnation(job), job_id(jobs, job),
                           (u_int)attrs_get_number(&job->attributes, "start_count", 0)};
}

static int64_t kill_delay(const struct jobs *jobs, const struct job *job)
{
    return config_queue_number(jobs->config, job_queue(jobs, job), "kill_delay");
}

static GBytes *compose_start(void *data)
{
    struct start_draft *draft = data;

    if (!draft->script->value
        || !codec_decode(draft->environment->value, CODEC(attrs), &draft->order.environment)) {
        log_event("job %s cannot start: the store has lost its script or environment",
                  draft->order.run.job_id);
        return NULL;
    }

    struct start_order order = draft->order;

    order.script.script_val = (char *)g_bytes_get_data(draft->script->value, NULL);
    order.script.script_len = (u_int)g_bytes_get_size(draft->script->value);
    return codec_encode(CODEC(start_order), &order);
}

static void free_start_draft(void *draft)
{
    start_order_clear(&((struct start_draft *)draft)->order);
    g_free(draft);
}

void order_start(struct jobs *jobs, const struct job *job)
{
    static const struct composer composer = {compose_start, free_start_draft};
    const struct share *first = job->shares->pdata[0];
    struct batch *batch = jobs->world->batch;
    struct start_draft draft = {
        .order = {current_run(jobs, job), g_strdup(first->boot_id), attrs_copy(&job->attributes)},
        .script =
            batch_read(batch, TABLE_BLOBS, key_from_text(attrs_get(&job->notes, NOTE_SCRIPT))),
        .environment =
            batch_read(batch, TABLE_BLOBS, key_from_text(attrs_get(&job->notes, NOTE_ENVIRONMENT))),
    };

    attrs_set_number(&draft.order.job, DETAIL_KILL_DELAY, kill_delay(jobs, job));
    batch_send_later(batch, first->node->peer, MSG_ORDER_START, 0, &composer,
                     g_memdup2(&draft, sizeof draft));
}

void order_limits(struct jobs *jobs, const struct job *job)
{
    g_auto(run_note) order = {current_run(jobs, job)};

    ATTRS_FOREACH (each, &job->attributes)
        if (attrs_member_of(each.name, "Resource_List"))
            attrs_append(&order.details, each.name, each.value);
    agent_order(jobs->nodes, job_first_node(job), MSG_ORDER_LIMITS, &order);
}

void order_stop(struct jobs *jobs, const struct job *job)
{
    g_auto(run_note) order = {current_run(jobs, job)};
    const char *kind = attrs_get(&job->notes, NOTE_STOP_KIND);

    attrs_set(&order.details, DETAIL_REASON, attrs_get(&job->notes, NOTE_STOP_REASON));
    attrs_set_number(&order.details, DETAIL_KILL_DELAY,
                     attrs_get_number(&job->notes, NOTE_STOP_DELAY, kill_delay(jobs, job)));
    attrs_set_number(&order.details, DETAIL_EXIT_STATUS,
                     text_equal(kind, STOP_DELETE) ? JOB_EXIT_DELETED : JOB_EXIT_LOST);
    attrs_set(&order.details, DETAIL_RERUN, text_equal(kind, STOP_RERUN) ? "True" : NULL);
    agent_order(jobs->nodes, job_first_node(job), MSG_ORDER_STOP, &order);
}

void order_signal(struct jobs *jobs, const struct job *job, const char *signal)
{
    g_auto(run_note) order = {current_run(jobs, job)};

    attrs_set(&order.details, OPTION_SIGNAL, signal);
    agent_order(jobs->nodes, job_first_node(job), MSG_ORDER_SIGNAL, &order);
}

void order_stop_stray(struct jobs *jobs, const struct node *node, const struct run_id *run)
{
    g_auto(Attrs) details = {0};

    attrs_set(&details, DETAIL_REASON, "the server no longer has this job");
    attrs_set_number(&details, DETAIL_KILL_DELAY, 0);
    attrs_set_number(&details, DETAIL_EXIT_STATUS, JOB_EXIT_DELETED);
    agent_order(jobs->nodes, node, MSG_ORDER_STOP, &(struct run_note){*run, details});
}
