/* Requests that make a job, change it, or end it. */
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/depend.h"
#include "lib/wire/details.h"
#include "server/jobs/admission.h"
#include "server/jobs/alter.h"
#include "server/jobs/arrays.h"
#include "server/jobs/moves.h"
#include "server/jobs/notices.h"
#include "server/jobs/orders.h"
#include "server/jobs/runs.h"
#include "server/jobs/setbacks.h"
#include "server/jobs/states.h"
#include "server/jobs/submit_tokens.h"
#include "server/requests/targets.h"

bool request_submit(struct call *call, GError **error)
{
    struct jobs *jobs = &call->server->jobs;
    /* It comes before any check: the first job may itself have filled a quota. */
    g_autofree char *id = g_strdup(submit_tokens_recall(jobs, &call->asker, call->arguments));

    if (!id) {
        const struct job *job = jobs_admit(jobs, &call->asker, call->arguments, error);

        if (!job)
            return false;
        submit_tokens_remember(jobs, &call->asker, call->arguments, job);
        id = job_id(jobs, job);
    }
    call_answer(call, &(struct submit_result){id});
    return true;
}

static bool is_purge(const struct call *call)
{
    return attrs_is_true(options_of(call), OPTION_PURGE);
}

static bool may_purge(const struct call *call, GError **error)
{
    return call->asker.role >= ROLE_OPERATOR
        || attrs_is_true(&call->server->config.settings, "owner_purge")
        || refuse(error, PBSE_PERM,
                  "Only an operator or a manager may purge a job, unless the server's owner_purge "
                  "is set");
}

static char *deletion_reason(const struct call *call)
{
    const char *message = attrs_get(options_of(call), OPTION_MESSAGE);
    g_autofree char *printable = text_printable(message ?: "");

    return g_strdup_printf("%s by %s@%s%s%.1000s", is_purge(call) ? "purged" : "deleted",
                           call->asker.caller->user, call->asker.caller->host,
                           *printable ? ": " : "", printable);
}

/* One mail tells of all that a request deletes. */
static void announce_deletion(struct call *call, struct job *job, const char *reason)
{
    const struct caller *caller = call->asker.caller;
    struct jobs *jobs = &call->server->jobs;
    g_autofree char *id = job_id(jobs, job);
    g_autofree char *requestor = g_strdup_printf("requestor=%s@%s", caller->user, caller->host);

    if (job->state == JOB_COMPLETE
        || text_equal(attrs_get(&job->notes, NOTE_STOP_KIND), STOP_DELETE))
        return;
    batch_log(jobs->world->batch, "job %s is %s", id, reason);
    job_note_event(jobs, job, "Job deleted at request of %s@%s", caller->user, caller->host);
    notice_account(jobs, job, ACCOUNT_DELETED, requestor);
    if (!text_equal(caller->user, job->party->user) && !call->has_mailed)
        notice_mishap(jobs, job, "job deleted", reason);
    call->has_mailed = true;
}

static bool delete_job(struct call *call, struct job *job, GError **error)
{
    g_autofree char *reason = deletion_reason(call);
    g_autofree char *id = job_id(&call->server->jobs, job);

    if (!is_purge(call) && !job_allows(job, EVENT_CHANGE, "deleted", error))
        return false;
    if (job_is_running(job) && !job_first_node(job)->peer)
        add_warning(call->asker.warnings,
                    "node %s is down; job %.*s will be killed when it is back",
                    job_first_node(job)->name, (int)strcspn(id, "."), id);
    announce_deletion(call, job, reason);
    if (is_purge(call))
        job_purge(&call->server->jobs, job, reason);
    else
        job_delete(&call->server->jobs, job, reason,
                   attrs_get_number(options_of(call), OPTION_DELAY, -1));
    return true;
}

bool request_delete(struct call *call, GError **error)
{
    struct jobs *jobs = &call->server->jobs;
    const char *delay = attrs_get(options_of(call), OPTION_DELAY);
    struct job *target = target_of(call, NULL, error);

    if (!target || (is_purge(call) && !may_purge(call, error)))
        return false;
    if (delay && !parse_integer(delay, 0, G_MAXINT32, &(int64_t){0}))
        return refuse(error, PBSE_IVALREQ, "The delay must be a number of seconds, not '%.100s'",
                      delay);

    struct job_key key = target->key;
    bool purges_array =
        is_purge(call) && job_is_array(target) && !attrs_get(options_of(call), OPTION_RANGE);

    if (!act_on(call, target, REACH_MEMBERS, delete_job, error))
        return false;
    if (purges_array && (target = jobs_by_key(jobs, key)))
        job_transition(jobs, target, EVENT_FORGET);
    return true;
}

static bool change_holds(struct call *call, struct job *job, GError **error)
{
    g_auto(Field) field = {0};

    if (!field_find(&job_attributes, "Hold_Types", &field, error))
        return false;

    g_autofree char *holds =
        field_parse(&field, attrs_get(options_of(call), OPTION_HOLDS) ?: "u", error);

    if (!holds)
        return false;
    if (!attrs_is_true(options_of(call), OPTION_DEFERRAL))
        return job_change_holds(&call->server->jobs, job, &call->asker, holds,
                                call->type == MSG_HOLD, error);

    /* It need not have had a hold as well. */
    g_autoptr(GPtrArray) unsaid = g_ptr_array_new_with_free_func(g_free);
    struct asker asker = call->asker;

    if (!job_allows(job, EVENT_CHANGE, "released", error)
        || !wishes_may_touch_holds(asker.role, holds, error))
        return false;
    if (setback_forgive(job))
        asker.warnings = unsaid;
    return job_change_holds(&call->server->jobs, job, &asker, holds, false, error);
}

bool request_hold_or_release(struct call *call, GError **error)
{
    return act_on_targets(call, REACH_WHOLE_ARRAY, change_holds, error);
}

/* The options of an alteration are attributes, but for these two. */
static struct attrs changes_of(const struct call *call)
{
    struct attrs changes = attrs_copy(options_of(call));

    attrs_set(&changes, OPTION_RANGE, NULL);
    attrs_set(&changes, OPTION_SLOT_LIMIT, NULL);
    return changes;
}

static bool alter_job(struct call *call, struct job *job, GError **error)
{
    g_auto(Attrs) changes = changes_of(call);

    return job_alter(&call->server->jobs, job, &call->asker, &changes,
                     call->is_for_members && !job_is_array(job), error);
}

/* The job that is to wait can name a task or an array, but no range. */
static bool range_suits_dependencies(const struct attrs *options, GError **error)
{
    g_autoptr(Depend) depend = depend_parse(attrs_get(options, "depend") ?: "", NULL);

    return !attrs_get(options, OPTION_RANGE) || !depend || !depend_drop(depend, BEFORE_KINDS)
        || refuse(error, PBSE_BADDEPEND,
                  "A before kind is for one task or a whole array, not for a range");
}

bool request_alter(struct call *call, GError **error)
{
    struct jobs *jobs = &call->server->jobs;
    const char *limit_text = attrs_get(options_of(call), OPTION_SLOT_LIMIT);
    struct job *target = target_of(call, NULL, error);
    g_auto(Attrs) changes = changes_of(call);
    int64_t limit = 0;

    if (!target || !range_suits_dependencies(options_of(call), error))
        return false;
    if (limit_text && (!job_is_array(target) || !parse_integer(limit_text, 1, LAST_INDEX, &limit)))
        return refuse(error, PBSE_BAD_ARRAY_REQ,
                      "A limit on running tasks is a number from 1 up, for a whole array");
    if ((limit && !array_may_have_limit(jobs, target, limit, error))
        || ((changes.size || !limit) && !act_on(call, target, REACH_WHOLE_ARRAY, alter_job, error)))
        return false;
    if (limit)
        array_set_limit(jobs, target, limit);
    return true;
}

static bool move_job(struct call *call, struct job *job, GError **error)
{
    const struct queue *queue = entry_choose_queue(
        &call->server->config, attrs_get(options_of(call), OPTION_QUEUE) ?: "", error);

    return queue && job_move_to(&call->server->jobs, job, &call->asker, queue, error);
}

bool request_move(struct call *call, GError **error)
{
    return act_on_targets(call, REACH_WHOLE_ARRAY, move_job, error);
}

bool request_swap(struct call *call, GError **error)
{
    struct job *job = target_of(call, NULL, error);

    struct job *other =
        job ? target_of(call, attrs_get(options_of(call), OPTION_OTHER) ?: "", error) : NULL;

    return other && jobs_swap(&call->server->jobs, job, other, &call->asker, error);
}
