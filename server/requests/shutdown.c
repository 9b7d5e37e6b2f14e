/* qterm. The server stops once the batch with the reply has been committed and sent. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/runs.h"
#include "server/requests/call.h"

static gboolean collect_running(void *place, void *job, void *running)
{
    if (((struct job *)job)->state == JOB_RUNNING || ((struct job *)job)->state == JOB_SUSPENDED)
        g_ptr_array_add(running, job);
    return FALSE;
}

static void clear_nodes(struct jobs *jobs, const char *reason, bool kill_the_rest)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();

    g_tree_foreach(jobs->in_order, collect_running, running);
    for (guint i = 0; i < running->len; i++)
        if (job_is_rerunnable(running->pdata[i]))
            job_rerun(jobs, running->pdata[i], reason, false);
        else if (kill_the_rest)
            job_stop(jobs, running->pdata[i], JOB_EXIT_LOST, false, reason);
}

bool request_shutdown(struct call *call, GError **error)
{
    const struct attrs *options = call->arguments;
    const struct caller *caller = call->asker.caller;
    const char *manner = attrs_get(options, OPTION_MANNER) ?: "quick";
    struct jobs *jobs = &call->server->jobs;
    g_autofree char *reason =
        g_strdup_printf("the server was shut down by %s@%s", caller->user, caller->host);

    ATTRS_FOREACH (each, options)
        if (!text_equal(each.name, OPTION_MANNER)
            || !list_contains("quick,immediate,delay", manner))
            return refuse(error, PBSE_IVALREQ, "A shutdown is quick, immediate or delay");
    batch_log(jobs->world->batch, "%s (%s)", reason, manner);
    if (!text_equal(manner, "quick"))
        clear_nodes(jobs, reason, text_equal(manner, "immediate"));
    jobs->closing = true;
    jobs->nodes->epoch++;
    jobs->world->batch->is_last |= !text_equal(manner, "delay");
    return true;
}
