#include "server/jobs/entry.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "server/jobs/demands.h"
#include "server/jobs/grants.h"
#include "server/jobs/limits.h"
#include "server/jobs/pe_entry.h"
#include "server/jobs/quotas.h"
#include "server/jobs/sharing.h"
#include "server/jobs/states.h"

bool queue_is_routing(const struct queue *queue)
{
    return queue->is_routing;
}

struct entrant entrant_copy(const struct entrant *entrant)
{
    return (struct entrant){attrs_copy(&entrant->attributes), attrs_copy(&entrant->notes),
                            entrant->count, entrant->is_new};
}

struct entrant entrant_of(const struct job *job)
{
    return entrant_copy(&(struct entrant){job->attributes, job->notes, job->weight});
}

void entrant_move(struct entrant *to, struct entrant *from)
{
    attrs_move(&to->attributes, &from->attributes);
    attrs_move(&to->notes, &from->notes);
    to->count = from->count;
}

void entrant_clear(struct entrant *entrant)
{
    attrs_clear(&entrant->attributes);
    attrs_clear(&entrant->notes);
}

static void add_item(GString *list, const char *item)
{
    g_string_append_printf(list, "%s%s", list->len ? "," : "", item);
}

static GStrv defaulted_names(const struct attrs *notes)
{
    return g_strsplit(attrs_get(notes, NOTE_DEFAULTED) ?: "", ",", -1);
}

void entry_forget_defaults(struct attrs *notes, const struct attrs *given)
{
    g_auto(GStrv) names = defaulted_names(notes);
    GString *kept = g_string_new(NULL);

    for (char **name = names; *name; name++)
        if (!attrs_get_member(given, "Resource_List", *name))
            add_item(kept, *name);
    attrs_take(notes, NOTE_DEFAULTED, g_string_free(kept, !kept->len));
}

/* A routing queue's defaults are there to choose the destination by, and so stay with the job. */
static void replace_defaults(const struct config *config, const struct queue *queue,
                             struct entrant *entrant)
{
    g_auto(GStrv) names = defaulted_names(&entrant->notes);
    GString *added = g_string_new(NULL);

    for (char **name = names; *name; name++)
        attrs_set_member(&entrant->attributes, "Resource_List", *name, NULL);

    g_auto(Attrs) own = attrs_copy(&entrant->attributes);

    demands_add_defaults(config, queue, &entrant->attributes);
    if (!queue_is_routing(queue))
        grants_add_default(config, queue, &entrant->attributes);
    ATTRS_FOREACH (each, &entrant->attributes)
        if (!queue_is_routing(queue) && !attrs_get(&own, each.name))
            add_item(added, attrs_member_of(each.name, "Resource_List") ?: "");
    attrs_take(&entrant->notes, NOTE_DEFAULTED, g_string_free(added, !added->len));
}

static bool is_enabled(const struct queue *queue, GError **error)
{
    return attrs_is_true(&queue->attributes, "enabled")
        || refuse(error, PBSE_QUNOENB,
                  "An administrator can open it with: qmgr -c 'set queue %s enabled = true'",
                  queue->name);
}

static bool is_open_to_users(const struct queue *queue, GError **error)
{
    return is_enabled(queue, error)
        && (!attrs_is_true(&queue->attributes, "from_route_only")
            || refuse(error, PBSE_QACESS,
                      "Queue %s takes jobs only from a routing queue (from_route_only)",
                      queue->name));
}

static void warn_of_caps(struct jobs *jobs, const struct queue *queue, const struct attrs *job,
                         const struct request *request, GPtrArray *warnings)
{
    struct excess excess = limits_excess(jobs_party_of(jobs, job), request, BY_HARD_LIMITS);
    g_autofree char *cap = excess.for_good ? excess_describe(&excess)
                                           : quotas_cap_exceeded(jobs->config, queue, request) ?: sharing_cap_exceeded(jobs, queue, job, request);
    const char *reservation = attrs_get(job, "Resource_List.advres");

    if (request->has_gpu_mode)
        add_warning(warnings, "a GPU mode in nodes= has no effect: a job has its GPUs to itself, "
                              "in the mode that they are in");
    if (request->unheeded)
        add_warning(warnings, "%.100s has no effect: Capstan does not act on it",
                    request->unheeded);
    if (jobs->config->policy.is_external)
        return;
    if (cap)
        add_warning(warnings, "the job will wait until an administrator raises a limit: %s", cap);
    if (reservation && !reservations_find(&jobs->reservations, reservation))
        add_warning(warnings, "the job will wait until there is a reservation %.100s", reservation);
}

/* What may pass is checked last, so that a routed job waits only for a queue that would take it. */
bool entrant_enter(struct jobs *jobs, struct entrant *entrant, const struct queue *queue,
                   const struct asker *asker, enum entry_manner manner, GError **error)
{
    /* The server's defaults and limits are for the queue in which the job will run. */
    static const struct config no_server;
    bool routing = queue_is_routing(queue);
    const struct config *config = routing ? &no_server : jobs->config;
    struct attrs *attributes = &entrant->attributes;

    if ((manner == ENTRY_DIRECT && !is_open_to_users(queue, error))
        || (manner != ENTRY_FORCED
            && !access_queue(jobs->config, queue, asker->caller, attrs_get(attributes, "egroup"),
                             error)))
        return false;
    replace_defaults(config, queue, entrant);

    g_autoptr(Request) request = pe_bind(jobs, queue, attributes, error)
                                   ? demands_parse(jobs, queue, attributes, error)
                                   : NULL;

    if (!request
        || (manner != ENTRY_FORCED
            && !demands_within_limits(config, queue, attributes, request, error))
        || (manner != ENTRY_FORCED && !routing
            && !grants_check(config, queue, attributes, asker->warnings, error))
        || (!routing && !pe_feasible(jobs, attributes, request, asker->warnings, error))
        || (manner != ENTRY_FORCED
            && !quotas_admit(jobs, queue, attributes, request, entrant->count, entrant->is_new,
                             error))
        || (manner == ENTRY_ROUTED && !is_enabled(queue, error)))
        return false;
    attrs_set(attributes, "queue", queue->name);
    if (!routing)
        warn_of_caps(jobs, queue, attributes, request, asker->warnings);
    attrs_set_number(attributes, "qtime", world_seconds(jobs->world));
    return true;
}

bool refusal_is_passing(const GError *error)
{
    return error->code == PBSE_MAXQUED || error->code == PBSE_MAXUSERQUED
        || error->code == PBSE_QUNOENB;
}

void job_move(struct jobs *jobs, struct job *job, struct entrant *entrant)
{
    attrs_move(&job->attributes, &entrant->attributes);
    attrs_move(&job->notes, &entrant->notes);
    job_note_event(jobs, job, "moved from queue %s to %s", job->party->queue,
                   attrs_get(&job->attributes, "queue"));
    job_transition(jobs, job, EVENT_MOVE);
}

const struct queue *entry_choose_queue(const struct config *config, const char *name,
                                       GError **error)
{
    /* Tools' stock templates say -q default, whatever the site calls its queue. */
    bool is_named =
        *name && (!text_equal(name, "default") || config_find_queue(config, name, NULL));
    const char *chosen = is_named ? name : attrs_get(&config->settings, "default_queue");

    if (chosen)
        return config_find_queue(config, chosen, error);
    refuse(error, PBSE_QUENODFLT,
           "Name a queue with -q, or have an administrator run: qmgr -c 'set server default_queue "
           "= QUEUE'");
    return NULL;
}
