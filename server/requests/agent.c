/* Requests from moms. A node speaks only of its own runs. */
#include "lib/base/error.h"
#include "server/jobs/reports.h"
#include "server/nodes/agents.h"
#include "server/requests/call.h"

/* Two reports in a row may be lost before the node counts as down. */
#define REPORTS_PER_PATIENCE 3

static void answer_with_terms(struct call *call)
{
    int64_t interval_ms = server_node_patience_ms(call->server) / REPORTS_PER_PATIENCE;

    call_answer(call, &(struct node_terms){(u_int)MIN(interval_ms, G_MAXINT32)});
}

bool request_node_register(struct call *call, GError **error)
{
    const struct registration *arrival = call->arguments;
    struct node *node =
        agent_register(&call->server->nodes, call->asker.caller->peer, arrival, error);

    if (!node) {
        g_autofree char *cause = error_describe(*error);

        batch_log(call->server->world.batch, "refused a mom on %s: %s", call->asker.caller->host,
                  cause);
        return false;
    }
    runs_reconcile(&call->server->jobs, node, &arrival->report);
    answer_with_terms(call);
    return true;
}

bool request_node_report(struct call *call, GError **error)
{
    const struct node_report *report = call->arguments;
    struct node *node = agent_node(&call->server->nodes, call->asker.caller->peer, error);

    if (!node)
        return false;
    agent_report(&call->server->nodes, node, &report->status);
    for (u_int i = 0; i < report->runs.runs_len; i++)
        runs_progress(&call->server->jobs, node, &report->runs.runs_val[i]);
    answer_with_terms(call);
    return true;
}

/* The reply to the end of a run is its acknowledgement, and like any reply waits for the commit. */
bool request_run_report(struct call *call, GError **error)
{
    struct node *node = agent_node(&call->server->nodes, call->asker.caller->peer, error);

    if (node && call->type == MSG_RUN_END)
        call->answered_later = runs_end(&call->server->jobs, node, call->arguments, call->id);
    else if (node)
        runs_progress(&call->server->jobs, node, call->arguments);
    return node != NULL;
}

bool request_node_relay(struct call *call, GError **error)
{
    return agent_attach_relay(&call->server->nodes, call->asker.caller->peer, call->arguments,
                              error);
}
