/* Requests that start a job by hand, or act on one that runs. */
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/by_hand.h"
#include "server/jobs/orders.h"
#include "server/jobs/preemption.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"
#include "server/requests/targets.h"

#define MOST_BACKLOG_BYTES (16 << 20)

bool request_run(struct call *call, GError **error)
{
    struct job *job = target_of(call, NULL, error);

    return job
        && job_start_by_hand(&call->server->jobs, job, attrs_get(options_of(call), OPTION_HOSTS),
                             error);
}

static bool first_node_is_up(const struct job *job, const char *what, GError **error)
{
    return job_first_node(job)->peer
        || refuse(error, PBSE_RESCUNAV, "Node %s is down, so the %s cannot be sent",
                  job_first_node(job)->name, what);
}

static bool nodes_keep_up(const struct call *call, const struct job *job, GError **error)
{
    const struct server *server = call->server;

    for (guint i = 0; server->backlog_of && i < job->shares->len; i++)
        if (server->backlog_of(server->driver, job_share(job, i)->node->peer) > MOST_BACKLOG_BYTES)
            return refuse(error, PBSE_RESCUNAV,
                          "Node %s has yet to read %d MiB of orders, and is sent no signals or "
                          "messages until it does",
                          job_share(job, i)->node->name, MOST_BACKLOG_BYTES >> 20);
    return true;
}

static void warn_of_down_node(const struct call *call, const struct job *job,
                              const char *consequence)
{
    for (guint i = 0; i < job->shares->len; i++)
        if (!job_share(job, i)->node->peer) {
            add_warning(call->asker.warnings, "node %s is down, so %s",
                        job_share(job, i)->node->name, consequence);
            return;
        }
}

static bool has_its_cpus(struct jobs *jobs, const struct job *job, GError **error)
{
    const struct job *borrower =
        job->stay->yield == YIELDS_CPUS ? preemption_borrower(jobs, job) : NULL;
    g_autofree char *id = borrower ? job_id(jobs, borrower) : NULL;

    if (attrs_get(&job->notes, NOTE_PREEMPTED_BY))
        return refuse(error, PBSE_RESCUNAV,
                      "It was preempted by job %s, and goes on by itself when its CPUs are free",
                      attrs_get(&job->notes, NOTE_PREEMPTED_BY));
    return !borrower || refuse(error, PBSE_RESCUNAV, "Job %s is running on its CPUs", id);
}

static bool suspend_or_resume(struct call *call, struct job *job, bool suspend, GError **error)
{
    if (call->asker.role < ROLE_OPERATOR)
        return refuse(error, PBSE_PERM,
                      "Only an operator or a manager may suspend or resume a job. STOP and CONT "
                      "pause its processes, "
                      "but not its walltime");
    if (!job_allows(job, suspend ? EVENT_SUSPEND : EVENT_RESUME, suspend ? "suspended" : "resumed",
                    error))
        return false;
    if (!suspend && !has_its_cpus(&call->server->jobs, job, error))
        return false;
    /* That is how an external scheduler preempts, and it counts on the CPUs. */
    if (suspend && call->server->config.policy.is_external && !job->run->tenant)
        attrs_set_number(&job->notes, NOTE_PREEMPTED_UNTIL, FOR_EVER);
    warn_of_down_node(call, job, "this takes effect there when it is back");
    job_suspend(&call->server->jobs, job, suspend);
    return true;
}

/* A signal, a message or a rerun needs the same states as the end of the script. */
static bool signal_job(struct call *call, struct job *job, GError **error)
{
    const char *given = attrs_get(options_of(call), OPTION_SIGNAL) ?: "TERM";
    g_autofree char *name = signal_name(signal_number(given));

    if (list_contains("suspend,resume", given))
        return suspend_or_resume(call, job, text_equal(given, "suspend"), error);
    if (!job_allows(job, EVENT_EXIT, "signalled", error))
        return false;
    if (!signal_number(given))
        return refuse(error, PBSE_UNKSIG, "'%.100s' is not a signal. kill -l lists them", given);
    if (job->state == JOB_SUSPENDED && text_equal(name, "CONT"))
        return refuse(error, PBSE_BADSTATE, "The job is suspended. qsig -s resume lets it go on");
    if (!first_node_is_up(job, "signal", error) || !nodes_keep_up(call, job, error))
        return false;
    warn_of_down_node(call, job, "its processes do not get the signal");

    g_autofree char *cause = g_strdup_printf("SIG%s from %s@%s", name, call->asker.caller->user,
                                             call->asker.caller->host);

    order_signal(&call->server->jobs, job, name, cause);
    return true;
}

static bool message_job(struct call *call, struct job *job, GError **error)
{
    const char *message = attrs_get(options_of(call), OPTION_MESSAGE);
    const char *streams = attrs_get(options_of(call), OPTION_STREAMS) ?: "e";

    if (!job_allows(job, EVENT_EXIT, "sent a message", error)
        || !first_node_is_up(job, "message", error) || !nodes_keep_up(call, job, error))
        return false;
    if (!message || strlen(message) > MAX_TEXT || !list_contains("o,e,oe", streams))
        return refuse(error, PBSE_IVALREQ, "A message has up to %d bytes, and goes to o, e or oe",
                      MAX_TEXT);
    if (call->promised_bytes + strlen(message) > MOST_BACKLOG_BYTES)
        return refuse(error, PBSE_IVALREQ, "A request may send %d MiB to all its tasks together",
                      MOST_BACKLOG_BYTES >> 20);
    call->promised_bytes += strlen(message);
    order_message(&call->server->jobs, job, streams, message);
    return true;
}

static bool rerun_job(struct call *call, struct job *job, GError **error)
{
    bool force = attrs_is_true(options_of(call), OPTION_FORCE);
    g_autofree char *reason =
        g_strdup_printf("rerun by %s@%s", call->asker.caller->user, call->asker.caller->host);

    if (!job_allows(job, EVENT_EXIT, "rerun", error))
        return false;
    if (!job_is_rerunnable(job))
        return refuse(
            error, PBSE_NORERUN,
            "It is interactive, or was submitted with -r n. qalter -r y changes the latter");
    if (!text_equal(attrs_get(&job->notes, NOTE_STOP_KIND) ?: STOP_RERUN, STOP_RERUN))
        return refuse(error, PBSE_BADSTATE, "The job is being killed: %s",
                      attrs_get(&job->notes, NOTE_STOP_REASON));
    if (!job_first_node(job)->peer)
        add_warning(call->asker.warnings, "node %s is down; %s", job_first_node(job)->name,
                    force ? "the job may still be running there, until the node is back"
                          : "the job will be requeued when it is back, or at once by qrerun -f");
    job_rerun(&call->server->jobs, job, reason, force);
    return true;
}

bool request_signal(struct call *call, GError **error)
{
    return act_on_targets(call, REACH_RUNNING_TASKS, signal_job, error);
}

bool request_message(struct call *call, GError **error)
{
    return act_on_targets(call, REACH_RUNNING_TASKS, message_job, error);
}

bool request_rerun(struct call *call, GError **error)
{
    return act_on_targets(call, REACH_RUNNING_TASKS, rerun_job, error);
}
