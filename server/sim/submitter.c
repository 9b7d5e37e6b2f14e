#include "server/sim/submitter.h"

#include <inttypes.h>

#include "lib/base/text.h"
#include "lib/model/request.h"
#include "server/jobs/admission.h"

#define TRACE_USER_ID 1000

/* A queue that passes jobs on to the named one, or NULL. The default queue is preferred. */
static const struct queue *router_to(const struct config *config, const char *name)
{
    const struct queue *router = NULL;

    for (GTreeNode *at = g_tree_node_first(config->queues); at; at = g_tree_node_next(at)) {
        const struct queue *queue = g_tree_node_value(at);

        if (list_contains(attrs_get(&queue->attributes, "route_destinations"), name)
            && (!router || text_equal(queue->name, attrs_get(&config->settings, "default_queue"))))
            router = queue;
    }
    return router;
}

/* A log names the queue in which a job ran, which may take jobs only from a route. "" is the
 * default queue. */
static const char *queue_to_enter(const struct config *config, const char *recorded)
{
    const struct queue *queue = recorded ? config_find_queue(config, recorded, NULL) : NULL;

    for (int hops = g_tree_nnodes(config->queues);
         hops && queue && attrs_is_true(&queue->attributes, "from_route_only"); hops--)
        queue = router_to(config, queue->name);
    if (!queue && g_tree_nnodes(config->queues) == 1)
        return g_tree_node_key(g_tree_node_first(config->queues));
    return queue ? queue->name : "";
}

/* The same pieces without their hosts, properties, memory and GPUs. */
static void reduce_to_cpus(struct attrs *wishes)
{
    g_autoptr(Request) request = request_from_job(wishes, NULL);
    g_autoptr(GString) nodes = g_string_new(NULL);
    g_auto(Attrs) reduced = {0};
    int64_t loose = 0;

    if (!request)
        return;
    for (guint i = 0; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);
        int64_t cpus = MAX(amount_magnitude(METRIC_CPUS, chunk->each.of[METRIC_CPUS]), 1);

        if (chunk->loose && cpus == 1)
            loose += chunk->count;
        else
            g_string_append_printf(nodes, "%s%" PRId64 ":ppn=%" PRId64, nodes->len ? "+" : "",
                                   chunk->count, cpus);
    }
    ATTRS_FOREACH (each, wishes)
        if (list_contains("Account_Name,Resource_List.walltime,Resource_List.qos", each.name))
            attrs_append(&reduced, each.name, each.value);
    if (nodes->len)
        attrs_append(&reduced, "Resource_List.nodes", nodes->str);
    if (loose)
        attrs_set_number(&reduced, "Resource_List.procs", loose);
    attrs_move(wishes, &reduced);
}

/* A cheap test that spares every job of an SWF trace from being parsed twice. */
static bool asks_only_for_procs(const struct attrs *wishes)
{
    ATTRS_FOREACH (each, wishes)
        if (!list_contains("Resource_List.procs,Resource_List.walltime", each.name))
            return false;
    return true;
}

const struct job *submit_traced(struct server *server, const struct trace_job *traced,
                                bool only_cpus, GError **error)
{
    const struct caller user = {.kind = PEER_CLIENT,
                                .uid = TRACE_USER_ID,
                                .user = (char *)traced->user,
                                .groups = (char *[]){(char *)traced->group, NULL},
                                .host = server->config.server_name,
                                .local = true};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_auto(Attrs) wishes = attrs_copy(&traced->wishes);

    if (only_cpus && !asks_only_for_procs(&wishes))
        reduce_to_cpus(&wishes);
    return jobs_admit(
        &server->jobs,
        &(struct asker){&user, ROLE_USER, warnings, &server->config.catalogue.resources},
        &(struct submit_args){(char *)queue_to_enter(&server->config, traced->queue), wishes,
                              .script = {1, ":"}},
        error);
}
