#include "server/requests/targets.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/arrays.h"

struct job *target_of(const struct call *call, const char *id, GError **error)
{
    struct jobs *jobs = &call->server->jobs;
    struct job_key key;
    struct job *job =
        jobs_find(jobs, id ?: ((const struct job_args *)call->arguments)->job_id, &key, error);

    if (!job)
        return NULL;
    if (call->asker.role >= ROLE_OPERATOR || text_equal(job->party->user, call->asker.caller->user))
        return array_single_out(jobs, job, key);
    refuse(error, PBSE_PERM,
           "That is another user's job. Only its owner, an operator or a manager may act on it");
    return NULL;
}

static GPtrArray *members_within(struct call *call, const struct job *array, enum reach reach,
                                 GError **error)
{
    const char *range = attrs_get(options_of(call), OPTION_RANGE);
    g_autofree char *fault = NULL;
    g_autoptr(GArray) indices = range ? indices_parse(range, &fault) : NULL;

    if (fault) {
        refuse(error, PBSE_BAD_ARRAY_REQ, "In the range, %s", fault);
        return NULL;
    }

    g_autoptr(GPtrArray) members = array_members(&call->server->jobs, array, indices, error);

    for (guint i = members ? members->len : 0; reach == REACH_RUNNING_TASKS && i-- > 0;)
        if (!job_is_running(members->pdata[i]))
            g_ptr_array_remove_index_fast(members, i);
    if (!members || members->len)
        return g_steal_pointer(&members);
    refuse(error, PBSE_BADSTATE, "The array has no task%s that is %s",
           range ? " in that range" : "", reach == REACH_RUNNING_TASKS ? "running" : "unfinished");
    return NULL;
}

/* A warning is passed on if every member gives one: "it has no hold" is no news of a few. */
static bool act_on_members(struct call *call, const GPtrArray *members, job_action *act,
                           GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *callers_warnings = call->asker.warnings;
    g_autoptr(GError) first_cause = NULL;
    bool all_warn = true;
    int64_t refused = 0;
    int64_t done = 0;

    call->asker.warnings = warnings;
    for (guint i = 0; i < members->len; i++) {
        int64_t weight = ((const struct job *)members->pdata[i])->weight;
        g_autoptr(GError) cause = NULL;

        g_ptr_array_set_size(warnings, 0);
        *(act(call, members->pdata[i], &cause) ? &done : &refused) += weight;
        all_warn &= warnings->len > 0;
        first_cause = first_cause ?: g_steal_pointer(&cause);
    }
    call->asker.warnings = callers_warnings;
    for (guint i = 0; all_warn && i < warnings->len; i++)
        add_warning(callers_warnings, "%s", (const char *)warnings->pdata[i]);
    if (first_cause && done)
        add_warning(callers_warnings, "%" PRId64 " of the array's tasks are left as they were: %s",
                    refused, error_hint(first_cause) ?: first_cause->message);
    if (!done)
        g_propagate_error(error, g_steal_pointer(&first_cause));
    return done;
}

/* If no member takes the change, the array's own record is put back. */
static bool act_on_whole(struct call *call, struct job *array, const GPtrArray *members,
                         job_action *act, GError **error)
{
    g_autoptr(GPtrArray) unheard = g_ptr_array_new_with_free_func(g_free);
    g_auto(Attrs) before = attrs_copy(&array->attributes);
    struct call quiet = *call;

    quiet.asker.warnings = unheard;
    if (!act(&quiet, array, error))
        return false;
    if (act_on_members(call, members, act, error))
        return true;
    array_restore(&call->server->jobs, array, &before);
    return false;
}

bool act_on(struct call *call, struct job *target, enum reach reach, job_action *act,
            GError **error)
{
    bool has_range = attrs_get(options_of(call), OPTION_RANGE);

    if (!job_is_array(target) && has_range)
        return refuse(error, PBSE_BAD_ARRAY_REQ, "A range is for a whole array, and that is none");
    if (!job_is_array(target) || target->state == JOB_COMPLETE)
        return act(call, target, error);

    g_autoptr(GPtrArray) members = members_within(call, target, reach, error);

    call->is_for_members = true;
    return members
        && (reach == REACH_WHOLE_ARRAY && !has_range
                ? act_on_whole(call, target, members, act, error)
                : act_on_members(call, members, act, error));
}

bool act_on_targets(struct call *call, enum reach reach, job_action *act, GError **error)
{
    struct job *target = target_of(call, NULL, error);

    return target && act_on(call, target, reach, act, error);
}
