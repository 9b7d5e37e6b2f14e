/* Requests that make a job, or act on one. */
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/wire/details.h"
#include "server/jobs/admission.h"
#include "server/jobs/alter.h"
#include "server/jobs/by_hand.h"
#include "server/jobs/orders.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"
#include "server/requests/call.h"

bool request_submit(struct call *call, GError **error)
{
    const struct job *job = jobs_admit(&call->server->jobs, &call->asker, call->arguments, error);

    if (!job)
        return false;

    g_autofree char *id = job_id(&call->server->jobs, job);

    call_answer(call, &(struct submit_result){id});
    return true;
}

static const struct attrs *options_of(const struct call *call)
{
    return &((const struct job_args *)call->arguments)->options;
}

/* The job that the request names, provided that the caller may act on it. */
static struct job *target_of(const struct call *call, GError **error)
{
    struct job *job =
        jobs_find(&call->server->jobs, ((const struct job_args *)call->arguments)->job_id, error);

    if (!job || call->asker.role >= ROLE_OPERATOR
        || text_equal(job->party->user, call->asker.caller->user))
        return job;
    refuse(error, PBSE_PERM,
           "That is another user's job. Only its owner, an operator or a manager may act on it");
    return NULL;
}

static bool may_purge(const struct call *call, GError **error)
{
    return call->asker.role >= ROLE_OPERATOR
        || attrs_is_true(&call->server->config.settings, "owner_purge")
        || refuse(error, PBSE_PERM,
                  "Only an operator or a manager may purge a job, unless the server's owner_purge "
                  "is set");
}

static char *deletion_reason(const struct call *call, bool purge)
{
    const char *message = attrs_get(options_of(call), OPTION_MESSAGE);
    g_autofree char *printable = text_printable(message ?: "");

    return g_strdup_printf("%s by %s@%s%s%.1000s", purge ? "purged" : "deleted",
                           call->asker.caller->user, call->asker.caller->host,
                           *printable ? ": " : "", printable);
}

bool request_delete(struct call *call, GError **error)
{
    struct job *job = target_of(call, error);
    const char *delay = attrs_get(options_of(call), OPTION_DELAY);
    bool purge = attrs_is_true(options_of(call), OPTION_PURGE);
    g_autofree char *reason = deletion_reason(call, purge);
    int64_t delay_s = -1;

    if (!job || !(purge ? may_purge(call, error) : job_allows(job, EVENT_CHANGE, "deleted", error)))
        return false;
    if (delay && !parse_integer(delay, 0, G_MAXINT32, &delay_s))
        return refuse(error, PBSE_IVALREQ, "The delay must be a number of seconds, not '%.100s'",
                      delay);
    if (job_is_running(job) && !job_first_node(job)->peer)
        add_warning(call->asker.warnings,
                    "node %s is down; job %" G_GUINT64_FORMAT " will be killed when it is back",
                    job_first_node(job)->name, job->number);
    batch_log(call->server->world.batch, "job %" G_GUINT64_FORMAT " is %s", job->number, reason);
    if (purge)
        job_purge(&call->server->jobs, job, reason);
    else
        job_delete(&call->server->jobs, job, reason, delay_s);
    return true;
}

bool request_hold_or_release(struct call *call, GError **error)
{
    struct job *job = target_of(call, error);
    g_auto(Field) field = {0};

    if (!job || !field_find(&job_attributes, "Hold_Types", &field, error))
        return false;

    g_autofree char *holds =
        field_parse(&field, attrs_get(options_of(call), OPTION_HOLDS) ?: "u", error);

    return holds
        && job_change_holds(&call->server->jobs, job, &call->asker, holds, call->type == MSG_HOLD,
                            error);
}

bool request_alter(struct call *call, GError **error)
{
    struct job *job = target_of(call, error);

    return job && job_alter(&call->server->jobs, job, &call->asker, options_of(call), error);
}

bool request_run(struct call *call, GError **error)
{
    struct job *job = target_of(call, error);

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
    warn_of_down_node(call, job, "this takes effect there when it is back");
    job_suspend(&call->server->jobs, job, suspend);
    return true;
}

/* A signal, a message or a rerun needs the same states as the end of the script. */
bool request_signal(struct call *call, GError **error)
{
    struct job *job = target_of(call, error);
    const char *given = attrs_get(options_of(call), OPTION_SIGNAL) ?: "TERM";
    g_autofree char *name = signal_name(signal_number(given));

    if (job && list_contains("suspend,resume", given))
        return suspend_or_resume(call, job, text_equal(given, "suspend"), error);
    if (!job || !job_allows(job, EVENT_EXIT, "signalled", error))
        return false;
    if (!signal_number(given))
        return refuse(error, PBSE_UNKSIG, "'%.100s' is not a signal. kill -l lists them", given);
    if (job->state == JOB_SUSPENDED && text_equal(name, "CONT"))
        return refuse(error, PBSE_BADSTATE, "The job is suspended. qsig -s resume lets it go on");
    if (!first_node_is_up(job, "signal", error))
        return false;
    warn_of_down_node(call, job, "its processes do not get the signal");

    g_autofree char *cause = g_strdup_printf("SIG%s from %s@%s", name, call->asker.caller->user,
                                             call->asker.caller->host);

    order_signal(&call->server->jobs, job, name, cause);
    return true;
}

bool request_message(struct call *call, GError **error)
{
    const struct job *job = target_of(call, error);
    const char *message = attrs_get(options_of(call), OPTION_MESSAGE);
    const char *streams = attrs_get(options_of(call), OPTION_STREAMS) ?: "e";

    if (!job || !job_allows(job, EVENT_EXIT, "sent a message", error)
        || !first_node_is_up(job, "message", error))
        return false;
    if (!message || strlen(message) > MAX_TEXT || !list_contains("o,e,oe", streams))
        return refuse(error, PBSE_IVALREQ, "A message has up to %d bytes, and goes to o, e or oe",
                      MAX_TEXT);
    order_message(&call->server->jobs, job, streams, message);
    return true;
}

bool request_rerun(struct call *call, GError **error)
{
    struct job *job = target_of(call, error);
    bool force = attrs_is_true(options_of(call), OPTION_FORCE);
    g_autofree char *reason =
        g_strdup_printf("rerun by %s@%s", call->asker.caller->user, call->asker.caller->host);

    if (!job || !job_allows(job, EVENT_EXIT, "rerun", error))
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
