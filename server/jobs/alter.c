#include "server/jobs/alter.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/demands.h"
#include "server/jobs/orders.h"
#include "server/jobs/states.h"

static bool resources_differ(const struct attrs *before, const struct attrs *after)
{
    ATTRS_FOREACH (each, after)
        if (attrs_member_of(each.name, "Resource_List")
            && !text_equal(each.value, attrs_get(before, each.name)))
            return true;
    return false;
}

static bool may_change_time(const struct asker *asker, const struct job *job,
                            const struct attrs *after, const char *name, GError **error)
{
    int64_t old = attribute_number(&job_attributes, &job->attributes, name, 0) ?: INT64_MAX;
    int64_t new = attribute_number(&job_attributes, after, name, 0) ?: INT64_MAX;

    return new <= old || asker->role >= ROLE_OPERATOR
        || refuse(error, PBSE_PERM,
                  "Only an operator or a manager may give a running job more time");
}

/* As in TORQUE, a manager is not bound by the queue's limits. */
static bool resources_are_acceptable(const struct jobs *jobs, const struct job *job,
                                     const struct asker *asker, struct attrs *after, GError **error)
{
    g_autoptr(Request) request = demands_parse(after, error);

    if (!request
        || (asker->role < ROLE_MANAGER
            && !demands_within_limits(jobs->config, job_queue(jobs, job), after, request, error)))
        return false;
    if (!job_is_running(job))
        return demands_feasible(jobs, request, error);
    return may_change_time(asker, job, after, "Resource_List.walltime", error)
        && may_change_time(asker, job, after, "Resource_List.cput", error);
}

static void note_holder(struct job *job, const struct asker *asker)
{
    attrs_setf(&job->notes, NOTE_HELD_BY, "%s@%s", asker->caller->user, asker->caller->host);
}

bool job_alter(struct jobs *jobs, struct job *job, const struct asker *asker,
               const struct attrs *given, GError **error)
{
    g_auto(Attrs) after = attrs_copy(&job->attributes);
    g_autofree char *id = job_id(jobs, job);

    if (!job_allows(job, EVENT_CHANGE, "changed", error)
        || !wishes_apply(asker, job, given, &after, error))
        return false;

    if (!wishes_agree(&after, error))
        return false;

    bool new_resources = resources_differ(&job->attributes, &after);

    if (new_resources && !resources_are_acceptable(jobs, job, asker, &after, error))
        return false;
    if (!text_equal(attrs_get(&job->attributes, "Hold_Types"), attrs_get(&after, "Hold_Types")))
        note_holder(job, asker);
    wishes_complete_paths(&after, id);
    attrs_move(&job->attributes, &after);
    job_transition(jobs, job, EVENT_CHANGE);
    if (job_is_running(job))
        order_limits(jobs, job, NULL);
    return true;
}

bool job_change_holds(struct jobs *jobs, struct job *job, const struct asker *asker,
                      const char *holds, bool add, GError **error)
{
    const char *before = attribute_value(&job_attributes, &job->attributes, "Hold_Types");
    g_autoptr(GString) after = g_string_new(NULL);

    if (!job_allows(job, EVENT_CHANGE, add ? "held" : "released", error)
        || !wishes_may_touch_holds(asker->role, holds, error))
        return false;
    for (const char *hold = "suo"; *hold; hold++)
        if (strchr(holds, *hold) ? add : strchr(before, *hold) != NULL)
            g_string_append_c(after, *hold);
    if (!add && !strpbrk(before, holds))
        add_warning(asker->warnings,
                    "job %" G_GUINT64_FORMAT " has no '%s' hold: its Hold_Types is %s", job->number,
                    holds, before);
    if (add && text_equal(holds, "n"))
        add_warning(asker->warnings, "-h n sets no hold; qrls releases those that a job has");
    else if (add && job_is_running(job))
        add_warning(asker->warnings,
                    "job %" G_GUINT64_FORMAT " keeps running; the hold applies if it is requeued",
                    job->number);
    if (add)
        note_holder(job, asker);
    attrs_set(&job->attributes, "Hold_Types", after->len ? after->str : NULL);
    job_transition(jobs, job, EVENT_CHANGE);
    return true;
}
