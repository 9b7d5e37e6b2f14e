#include "server/jobs/alter.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/arrays.h"
#include "server/jobs/bonds.h"
#include "server/jobs/demands.h"
#include "server/jobs/entry.h"
#include "server/jobs/grants.h"
#include "server/jobs/orders.h"
#include "server/jobs/pe_entry.h"
#include "server/jobs/quotas.h"
#include "server/jobs/states.h"

static bool resources_differ(const struct attrs *before, const struct attrs *after)
{
    ATTRS_FOREACH (each, after)
        if (attrs_member_of(each.name, "Resource_List")
            && !text_equal(each.value, attrs_get(before, each.name)))
            return true;
    return !text_equal(resource_asked(before, "slot"), resource_asked(after, "slot"));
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
    const struct queue *queue = job_queue(jobs, job);
    g_autoptr(Request) request = job_is_running(job) || pe_bind(jobs, queue, after, error)
                                   ? demands_parse(jobs, queue, after, error)
                                   : NULL;

    if (!request
        || (asker->role < ROLE_MANAGER && queue
            && !(demands_within_limits(jobs->config, queue, after, request, error)
                 && quotas_allow_growth(jobs, job, request, error))))
        return false;
    if (!job_is_running(job))
        return !queue || queue_is_routing(queue)
            || pe_feasible(jobs, after, request, asker->warnings, error);
    return may_change_time(asker, job, after, "Resource_List.walltime", error)
        && may_change_time(asker, job, after, "Resource_List.cput", error);
}

static bool grants_hold(const struct jobs *jobs, const struct job *job, const struct asker *asker,
                        const struct attrs *after, GError **error)
{
    const struct queue *queue = job_queue(jobs, job);
    bool differs = false;

    for (enum principal_kind kind = 0; kind < PRINCIPAL_KINDS; kind++)
        differs |=
            !text_equal(principal_name_in(&job->attributes, kind), principal_name_in(after, kind));
    return !differs || asker->role >= ROLE_MANAGER || !queue || queue_is_routing(queue)
        || grants_check(jobs->config, queue, after, asker->warnings, error);
}

static void note_holder(struct job *job, const struct asker *asker)
{
    attrs_setf(&job->notes, NOTE_HELD_BY, "%s@%s", asker->caller->user, asker->caller->host);
}

/* Releasing the system hold is how a manager overrides a job's dependencies. */
static void override_dependencies(struct job *job)
{
    if (strchr(attrs_get(&job->attributes, "Hold_Types") ?: "", 's'))
        return;
    attrs_set(&job->attributes, "depend", NULL);
    attrs_set(&job->notes, NOTE_HELD_TO_DEPEND, NULL);
}

/* An array's own record ties others to it, and its members do the waiting. */
static struct depend *check_bonds(const struct jobs *jobs, const struct job *job,
                                  const struct asker *asker, const char *given, bool with_array,
                                  GError **error)
{
    g_autoptr(Depend) depend = with_array ? depend_parse(given, NULL) : NULL;
    g_autofree char *own =
        depend && depend_drop(depend, BEFORE_KINDS) ? depend_format(depend) : g_strdup(given);

    return bonds_check(jobs, asker, job, own ?: "", error);
}

static char *names_in(const struct attrs *given)
{
    GString *names = g_string_new(NULL);

    ATTRS_FOREACH (each, given)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", each.name);
    return g_string_free(names, FALSE);
}

/* Its attributes without its dependencies and their hold, which -h is not to replace. */
static struct attrs unbound_attributes(const struct job *job)
{
    g_autoptr(Depend) nothing = depend_new();
    g_auto(Attrs) notes = attrs_copy(&job->notes);
    struct attrs attributes = attrs_copy(&job->attributes);

    depends_write(&attributes, &notes, nothing);
    return attributes;
}

/* `after` is unbound, and `bonds` is NULL to keep those that the job has. */
static void take_alteration(struct jobs *jobs, struct job *job, const struct asker *asker,
                            const struct attrs *given, struct attrs *after,
                            const struct depend *bonds)
{
    g_autofree char *names = names_in(given);
    g_autoptr(Depend) own = depend_of(job);

    attrs_set(&job->notes, NOTE_HELD_TO_DEPEND, NULL);
    bonds_write(bonds && !job_is_array(job) ? bonds : own, after, &job->notes);
    if (!text_equal(attrs_get(&job->attributes, "Hold_Types"), attrs_get(after, "Hold_Types")))
        note_holder(job, asker);
    if (!resource_asked(&job->attributes, "pe") != !resource_asked(after, "pe"))
        pe_review_hold(jobs->config, after, &job->notes);
    attrs_move(&job->attributes, after);
    entry_forget_defaults(&job->notes, given);
    job_note_event(jobs, job, "Job Modified at request of %s@%s: %s", asker->caller->user,
                   asker->caller->host, names);
}

bool job_alter(struct jobs *jobs, struct job *job, const struct asker *asker,
               const struct attrs *given, bool with_array, GError **error)
{
    g_auto(Attrs) after = unbound_attributes(job);
    g_autofree char *id = job_id(jobs, job);
    g_autoptr(Depend) bonds = NULL;

    if (!job_allows(job, EVENT_CHANGE, "changed", error)
        || !wishes_apply(asker, job, given, &after, error) || !wishes_agree(&after, error)
        || !grants_hold(jobs, job, asker, &after, error)
        || (resources_differ(&job->attributes, &after)
            && !resources_are_acceptable(jobs, job, asker, &after, error))
        || (attrs_get(&after, "depend")
            && !(bonds = check_bonds(jobs, job, asker, attrs_get(&after, "depend"), with_array,
                                     error))))
        return false;
    wishes_complete_paths(&after, id);
    if (with_array && !job_is_bundle(job))
        task_specialise(&after, job_key_index(job->key), given);
    take_alteration(jobs, job, asker, given, &after, bonds);
    job_transition(jobs, job, EVENT_CHANGE);
    if (job_is_running(job))
        order_limits(jobs, job, NULL);
    if (bonds)
        bonds_tie(jobs, job, bonds);
    return true;
}

bool job_change_holds(struct jobs *jobs, struct job *job, const struct asker *asker,
                      const char *holds, bool add, GError **error)
{
    const char *before = attribute_value(&job_attributes, &job->attributes, "Hold_Types");
    g_autoptr(GString) after = g_string_new(NULL);
    g_autofree char *id = job_id(jobs, job);

    if (!job_allows(job, EVENT_CHANGE, add ? "held" : "released", error)
        || !wishes_may_touch_holds(asker->role, holds, error))
        return false;
    for (const char *hold = "suo"; *hold; hold++)
        if (strchr(holds, *hold) ? add : strchr(before, *hold) != NULL)
            g_string_append_c(after, *hold);
    if (!add && !strpbrk(before, holds))
        add_warning(asker->warnings, "job %.*s has no '%s' hold: its Hold_Types is %s",
                    (int)strcspn(id, "."), id, holds, before);
    if (add && text_equal(holds, "n"))
        add_warning(asker->warnings, "-h n sets no hold; qrls releases those that a job has");
    else if (add && job_is_running(job))
        add_warning(asker->warnings, "job %.*s keeps running; the hold applies if it is requeued",
                    (int)strcspn(id, "."), id);
    if (add)
        note_holder(job, asker);
    attrs_set(&job->attributes, "Hold_Types", after->len ? after->str : NULL);
    if (add && strchr(holds, 's'))
        attrs_set(&job->notes, NOTE_HELD_TO_DEPEND, NULL);
    if (strchr(holds, 'o'))
        attrs_set(&job->notes, NOTE_HELD_FOR_PE, NULL);
    override_dependencies(job);
    job_note_event(jobs, job, "Holds %s %s at request of %s@%s", holds, add ? "set" : "released",
                   asker->caller->user, asker->caller->host);
    job_transition(jobs, job, EVENT_CHANGE);
    return true;
}
