#include "server/jobs/routing.h"

#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "server/jobs/arrays.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"

/* Each task that goes ahead of its array costs a record, so more go only as those start. */
#define MOST_TASKS_AHEAD 1000

struct journey {
    struct jobs *jobs;
    const struct asker *asker;
    GHashTable *visited;
    GString *refusals;
    bool by_tasks; /* an array may go on a task at a time */
    bool worth_waiting;
};

static const struct queue *queue_of(const struct jobs *jobs, const struct attrs *attributes)
{
    return config_find_queue(jobs->config, attrs_get(attributes, "queue"), NULL);
}

static bool lets_go(const struct jobs *jobs, const struct queue *queue, const struct attrs *job)
{
    const struct attrs *rules = &queue->attributes;

    return attrs_is_true(rules, "started")
        && (text_equal(attrs_get(job, "Hold_Types") ?: "n", "n")
            || attrs_is_true(rules, "route_held_jobs"))
        && (attrs_get_number(job, "Execution_Time", 0) <= world_seconds(jobs->world)
            || attrs_is_true(rules, "route_waiting_jobs"));
}

static void note_refusal(struct journey *journey, const char *name, const GError *cause)
{
    const char *hint = error_hint(cause) ?: cause->message;
    const char *advice = strstr(hint, ". ");

    journey->worth_waiting |= refusal_is_passing(cause);
    g_string_append_printf(journey->refusals, "%s%s: %.*s", journey->refusals->len ? "; " : "",
                           name, (int)(advice ? advice - hint : (ptrdiff_t)strlen(hint)),
                           cause->code == PBSE_QUNOENB ? "it is not enabled" : hint);
}

/* Where a queue has no room for all of an array, the entrant may become one task of it. */
static bool enter(struct journey *journey, struct entrant *entrant, const struct queue *queue,
                  GError **error)
{
    g_auto(Entrant) task = entrant->count > 1 ? entrant_copy(entrant) : (struct entrant){0};

    if (entrant_enter(journey->jobs, entrant, queue, journey->asker, ENTRY_ROUTED, error))
        return true;
    if (!task.count || !(refusal_is_passing(*error) || (*error)->code == PBSE_EXCQRESC))
        return false;
    g_clear_error(error);
    task.count = 1;
    if (!entrant_enter(journey->jobs, &task, queue, journey->asker, ENTRY_ROUTED, error))
        return false;
    if (!journey->by_tasks)
        return refuse(error, PBSE_MAXQUED, "It has room for only some of the array's tasks");
    entrant_move(entrant, &task);
    return true;
}

static bool find_way(struct journey *journey, struct entrant *entrant);

/* A destination may be given as QUEUE@SERVER, and only this server is reached. */
static bool try_destination(struct journey *journey, struct entrant *entrant,
                            const char *destination)
{
    const struct config *config = journey->jobs->config;
    const char *at = strchr(destination, '@');
    g_autofree char *name = at && hostname_equal(config->server_name, at + 1)
                              ? g_strndup(destination, (gsize)(at - destination))
                              : g_strdup(destination);
    g_autoptr(GError) cause = NULL;
    const struct queue *queue = config_find_queue(config, name, &cause);
    g_auto(Entrant) moved = entrant_copy(entrant);

    if (queue && !g_hash_table_add(journey->visited, (void *)queue))
        return false;
    if (!queue || !enter(journey, &moved, queue, &cause)) {
        note_refusal(journey, name, cause);
        return false;
    }
    if (queue_is_routing(queue) && !find_way(journey, &moved))
        return false;
    entrant_move(entrant, &moved);
    return true;
}

/* Says whether there is a way on from the entrant's queue, and takes it if that lets the job go. */
static bool find_way(struct journey *journey, struct entrant *entrant)
{
    const struct queue *queue = queue_of(journey->jobs, &entrant->attributes);
    g_auto(GStrv) destinations =
        g_strsplit(attrs_get(&queue->attributes, "route_destinations") ?: "", ",", -1);
    g_auto(Entrant) scout = entrant_copy(entrant);
    struct entrant *traveller =
        lets_go(journey->jobs, queue, &entrant->attributes) ? entrant : &scout;

    g_hash_table_add(journey->visited, (void *)queue);
    for (char **destination = destinations; *destination; destination++)
        if (try_destination(journey, traveller, *destination))
            return true;
    return false;
}

/* `waiting` is the job if it is waiting in its queue, and else NULL. Its cohort is told why the
 * destinations that were tried did not take it. */
static bool travel(struct jobs *jobs, struct entrant *entrant, const struct asker *asker,
                   const struct job *waiting, GError **error)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) said = g_string_new(NULL);
    struct journey journey = {jobs, asker, visited, said};

    journey.by_tasks =
        waiting && job_is_bundle(waiting) && array_tasks_like(jobs, waiting) < MOST_TASKS_AHEAD;
    if (!find_way(&journey, entrant) && !journey.worth_waiting)
        return refuse(error, PBSE_ROUTEREJ, "No destination of queue %s takes it. %s",
                      attrs_get(&entrant->attributes, "queue"),
                      said->len ? said->str : "They lead only back to it");
    if (waiting)
        waiting->waiter.cohort->reason = g_strdup(said->str);
    return true;
}

/* Access lists may be consulted long after the submission. */
bool routing_forward(struct jobs *jobs, struct entrant *entrant, const struct asker *asker,
                     GError **error)
{
    if (!queue_is_routing(queue_of(jobs, &entrant->attributes)))
        return true;
    if (!travel(jobs, entrant, asker, NULL, error))
        return false;
    if (queue_is_routing(queue_of(jobs, &entrant->attributes))
        && text_equal(asker->caller->user, attrs_get(&entrant->attributes, "euser")))
        attrs_take(&entrant->notes, NOTE_GROUPS, g_strjoinv(":", asker->caller->groups));
    return true;
}

char *routing_traits(const struct job *job)
{
    GString *traits = g_string_new(NULL);

    g_string_printf(traits, "%d %" G_GINT64_FORMAT " %d", job->state, job->weight,
                    job->key.part > 0);
    ATTRS_FOREACH (each, &job->attributes)
        if (attrs_member_of(each.name, "Resource_List")
            || list_contains("submit_host,interactive,Rerunable,fault_tolerant,project", each.name))
            g_string_append_printf(traits, "\n%s=%s", each.name, each.value);
    return g_string_free(g_string_append(traits, attrs_get(&job->notes, NOTE_GROUPS) ?: ""), FALSE);
}

int64_t routing_deadline(const struct jobs *jobs, const struct job *job)
{
    int64_t lifetime = attrs_get_number(&job_queue(jobs, job)->attributes, "route_lifetime", 0);

    return lifetime ? lifetime
                          + MAX(attrs_get_number(&job->attributes, "qtime", 0),
                                attrs_get_number(&job->attributes, "etime", 0))
                    : 0;
}

static struct caller owner_of(const struct jobs *jobs, const struct job *job)
{
    const char *host = attrs_get(&job->attributes, "submit_host") ?: "";

    return (struct caller){
        .kind = PEER_CLIENT,
        .uid = (uid_t)-1,
        .user = g_strdup(job->party->user),
        .groups = g_strsplit(attrs_get(&job->notes, NOTE_GROUPS) ?: job->party->group, ":", -1),
        .host = g_strdup(host),
        .local = hostname_equal(jobs->config->server_name, host),
    };
}

/* Its queue may have become an execution queue since, and then it enters that anew. */
static bool send_on(struct jobs *jobs, struct job *job, struct entrant *entrant, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const struct queue *queue = job_queue(jobs, job);
    struct caller owner = owner_of(jobs, job);
    struct asker asker = {&owner, ROLE_USER, warnings};

    g_clear_pointer(&job->waiter.cohort->reason, g_free);

    bool sent = queue_is_routing(queue)
                  ? travel(jobs, entrant, &asker, job, error)
                  : entrant_enter(jobs, entrant, queue, &asker, ENTRY_FORCED, error);

    caller_clear(&owner);
    return sent;
}

static struct job *first_task(struct jobs *jobs, struct job *bundle)
{
    return array_single_out(jobs, bundle,
                            task_key(bundle->key.number, indices_next(bundle->indices, NO_INDEX)));
}

/* OFFER_NO_ROOM says that a job has joined the unrouted anew, which a pass cannot outlive. */
static enum offer_result route(struct jobs *jobs, struct job *job)
{
    const struct queue *queue = job_queue(jobs, job);

    if (queue_is_routing(queue) && !lets_go(jobs, queue, &job->attributes))
        return OFFER_BLOCKED;

    g_auto(Entrant) entrant = entrant_of(job);
    g_autoptr(GError) error = NULL;

    if (!send_on(jobs, job, &entrant, &error)) {
        g_autofree char *reason = g_strconcat(
            "deleted because it has nowhere to go: ", error_hint(error) ?: error->message, NULL);

        job_abort(jobs, job, reason);
    } else if (queue_is_routing(queue) && queue == queue_of(jobs, &entrant.attributes)) {
        return OFFER_BLOCKED;
    } else if (entrant.count < job->weight) {
        route(jobs, first_task(jobs, job));
        return OFFER_NO_ROOM;
    } else {
        job_move(jobs, job, &entrant);
    }
    return job->waiter.cohort && job->list == jobs->unrouted ? OFFER_NO_ROOM : OFFER_TAKEN;
}

struct round {
    struct jobs *jobs;
    bool was_cut_short;
};

static enum offer_result offer(void *context, struct waiter *waiter)
{
    struct round *round = context;
    enum offer_result result = route(round->jobs, job_of_waiter(waiter));

    round->was_cut_short = result == OFFER_NO_ROOM;
    return result;
}

void routing_settle(struct jobs *jobs)
{
    if (jobs->routed_config_epoch != jobs->config->epoch) {
        waitlist_reorder(jobs->unrouted);
        waitlist_unblock(jobs->unrouted);
    }
    jobs->routed_config_epoch = jobs->config->epoch;
    for (struct round round = {jobs, true}; round.was_cut_short;) {
        round.was_cut_short = false;
        waitlist_pass(jobs->unrouted, offer, &round);
    }
}

char *routing_obstacle(const struct jobs *jobs, const struct job *job)
{
    const struct queue *queue = job_queue(jobs, job);

    if (!attrs_is_true(&queue->attributes, "started"))
        return g_strdup_printf("routing queue %s is stopped (qstart %s starts it)", queue->name,
                               queue->name);
    return g_strdup_printf("waiting for a destination of queue %s to take it. %s", queue->name,
                           job->waiter.cohort->reason ?: "");
}
