/* Listings of the server, the queues and the nodes. */
#include <inttypes.h>

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/sharing.h"
#include "server/nodes/describe.h"
#include "server/nodes/room.h"
#include "server/requests/page.h"
#include "server/requests/query.h"

static void clear_object(void *object)
{
    object_status_clear(object);
}

GArray *page_new(void)
{
    GArray *page = g_array_new(FALSE, FALSE, sizeof(struct object_status));

    g_array_set_clear_func(page, clear_object);
    return page;
}

void page_add(GArray *page, const char *name, struct attrs attributes)
{
    struct object_status object = {g_strdup(name), attributes};

    g_array_append_val(page, object);
}

GBytes *page_encode(const GArray *page, const char *cursor)
{
    return reply_encode(
        MSG_STATUS, NULL,
        &(struct status_page){{page->len, (void *)page->data}, (char *)(cursor ?: "")});
}

GStrv page_names(const struct status_args *arguments, GError **error)
{
    const char *list = attrs_get(&arguments->options, OPTION_NAMES);
    g_auto(GStrv) names = g_strsplit(list, ",", MOST_NAMES + 1);

    if (*arguments->name || arguments->options.size != sizeof OPTION_NAMES + strlen(list) + 1)
        refuse(error, PBSE_IVALREQ,
               "A listing with '" OPTION_NAMES "' takes no other name or option");
    else if (g_strv_length(names) > MOST_NAMES)
        refuse(error, PBSE_IVALREQ, "A listing may name %d objects", MOST_NAMES);
    else
        return g_steal_pointer(&names);
    return NULL;
}

struct listing {
    struct server *server;
    const struct query *query;
    const char *label; /* that nodes must have, or NULL */
    bool selective;    /* the request names the attributes that it wants */
    GArray *page;
    size_t bytes;
    const struct call *call;
    char index[sizeof G_STRINGIFY(MOST_NAMES)]; /* the cursor, with OPTION_NAMES */
};

static void consider(struct listing *listing, const char *name, struct facts facts)
{
    if (!query_matches(listing->query, facts))
        return;

    struct attrs shown = query_show(listing->query, facts, true);

    listing->bytes += shown.size;
    page_add(listing->page, name, shown);
}

static void list_server(struct listing *listing)
{
    const struct config *config = &listing->server->config;
    g_auto(Attrs) derived = {0};

    attrs_set(&derived, "server_state",
              attrs_is_true(&config->settings, "scheduling") ? "Active" : "Idle");
    attrs_set(&derived, "pbs_version", PBS_VERSION);
    attrs_set_number(&derived, "next_job_number", (int64_t)config->next_job_number);
    tally_describe(listing->server->jobs.census.server, config_metrics(config), &derived);
    consider(listing, config->server_name, (struct facts){&config->settings, &derived});
}

static void list_queue(struct listing *listing, const char *name, const void *object)
{
    const struct queue *queue = object;
    g_auto(Attrs) derived = {0};

    tally_describe(census_tally(&listing->server->jobs.census, queue->name),
                   config_metrics(&listing->server->config), &derived);
    consider(listing, queue->name, (struct facts){&queue->attributes, &derived});
}

/* Tools read a node's CPUs as whole numbers. */
static char *in_pro_terms(const struct metrics *metrics, enum metric metric, int64_t amount)
{
    if (metric == METRIC_CPUS)
        amount = amount_rounded_up(amount) * AMOUNT_ONE;
    return metric_is_size(metrics, metric) ? g_strdup_printf("%" PRId64 "kb", amount / AMOUNT_ONE)
                                           : amount_format(metrics, metric, amount);
}

/* They are no settings, so a listing of every attribute leaves them out. */
static void describe_use(const struct metrics *metrics, const struct node *node,
                         struct attrs *derived)
{
    const struct amounts *capacity = &node->timetable.capacity;
    struct amounts assigned = *capacity;
    struct amounts free = node_free_room(node);

    amounts_add(&assigned, &free, -1);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (metric >= FIRST_SITE_METRIC && !capacity->of[metric])
            continue;

        const char *name = metric == METRIC_GPUS ? "ngpus" : metric_name(metrics, metric);
        g_autofree char *has = in_pro_terms(metrics, metric, capacity->of[metric]);
        g_autofree char *used = in_pro_terms(metrics, metric, assigned.of[metric]);

        if (metric != METRIC_MEMORY || attrs_get(&node->notes, "physmem"))
            attrs_set_member(derived, "resources_available", name, has);
        attrs_set_member(derived, "resources_assigned", name, used);
    }
}

static void list_node(struct listing *listing, const char *name, const void *object)
{
    const struct node *node = object;
    g_auto(Attrs) derived = {0};

    if (listing->label
        && !g_strv_contains((const char *const *)node->hosts[VIEW_ALL]->labels, listing->label))
        return;
    node_describe(&listing->server->nodes, node, listing->server->config.server_name, &derived);
    if (listing->selective && query_wants(listing->query, "resources_assigned"))
        describe_use(listing->server->nodes.metrics, node, &derived);
    consider(listing, node->name, (struct facts){&node->attributes, &derived});
}

static void list_kept(struct listing *listing, const char *name, const void *attributes)
{
    consider(listing, name, (struct facts){attributes, &(struct attrs){0}});
}

static void list_reservation(struct listing *listing, const char *name, const void *attributes)
{
    struct reservation *reservation = reservations_find(&listing->server->jobs.reservations, name);
    g_auto(Attrs) derived = {0};

    reservation_describe(reservation, world_seconds(&listing->server->world), &derived);
    consider(listing, name, (struct facts){&reservation->attributes, &derived});
}

static void list_plan(struct listing *listing, const char *name, const void *attributes)
{
    g_auto(Attrs) derived = {0};

    /* What other users have is as private as their jobs. */
    if (call_may_see(listing->call, ""))
        resource_plan_describe(resource_plan_named(&listing->server->jobs, name), &derived);
    consider(listing, name, (struct facts){attributes, &derived});
}

/* NULL is for the total. What other users have used is as private as their jobs. */
static void list_share(struct listing *listing, const char *name, const void *object)
{
    struct principal *principal = (struct principal *)object;
    g_auto(Attrs) derived = {0};

    if (principal && principal->kind == PRINCIPAL_USER
        && !call_may_see(listing->call, principal->name))
        return;
    principal_describe(&listing->server->jobs.principals, principal, &derived);
    consider(listing, name, (struct facts){&(struct attrs){0}, &derived});
}

/* Returns the cursor for the next page, or NULL after the last. */
static const char *list_tree(struct listing *listing, GTree *tree, const char *cursor,
                             void (*list)(struct listing *listing, const char *name,
                                          const void *object))
{
    GTreeNode *at = *cursor ? g_tree_upper_bound(tree, cursor) : g_tree_node_first(tree);

    for (int visits = 1; at; at = g_tree_node_next(at), visits++) {
        list(listing, g_tree_node_key(at), g_tree_node_value(at));
        if (listing->page->len >= PAGE_OBJECTS || listing->bytes >= PAGE_BYTES
            || visits >= PAGE_VISITS)
            return g_tree_node_key(at);
    }
    return NULL;
}

static bool check_label(const struct nodes *nodes, const char *label, GError **error)
{
    g_autoptr(GPtrArray) hosts = pool_find(nodes->views[VIEW_ALL], (char *[]){(char *)label, NULL},
                                           &(struct amounts){0}, FULLEST_FIRST, 1);

    return hosts->len || refuse(error, PBSE_UNKNODE, "No node has the property '%s'", label);
}

static bool fill_from_catalogue(struct listing *listing, const struct status_args *arguments,
                                const char **cursor, GError **error)
{
    const struct catalogue *catalogue = &listing->server->config.catalogue;
    typeof(list_kept) *list = arguments->kind == OBJECT_RESERVATION ? list_reservation
                            : arguments->kind == OBJECT_PLAN        ? list_plan
                                                                    : list_kept;

    if (!*arguments->name) {
        *cursor = list_tree(listing, catalogue_objects(catalogue, arguments->kind),
                            arguments->cursor, list);
        return true;
    }

    const struct attrs *found = catalogue_find(catalogue, arguments->kind, arguments->name, error);

    if (found)
        list(listing, arguments->name, found);
    return found != NULL;
}

static bool fill_with_named_nodes(struct listing *listing, const struct status_args *arguments,
                                  const char **cursor, GError **error)
{
    g_auto(GStrv) names = page_names(arguments, error);
    guint count = names ? g_strv_length(names) : 0;

    for (guint64 i = g_ascii_strtoull(arguments->cursor, NULL, 10); i < count; i++) {
        const struct node *node = g_tree_lookup(listing->server->nodes.by_name, names[i]);

        if (listing->page->len >= PAGE_OBJECTS || listing->bytes >= PAGE_BYTES) {
            g_snprintf(listing->index, sizeof listing->index, "%" G_GUINT64_FORMAT, i);
            *cursor = listing->index;
            break;
        }
        if (node)
            list_node(listing, node->name, node);
    }
    return names != NULL;
}

static bool fill(struct listing *listing, const struct status_args *arguments, const char **cursor,
                 GError **error)
{
    struct server *server = listing->server;
    const char *name = arguments->name;
    bool of_nodes = arguments->kind == OBJECT_NODE;

    if (arguments->kind == OBJECT_SERVER) {
        list_server(listing);
        return true;
    }
    if (arguments->options.size)
        return fill_with_named_nodes(listing, arguments, cursor, error);
    if (arguments->kind == OBJECT_SHARE) {
        if (!*arguments->cursor)
            list_share(listing, "total", NULL);
        *cursor = list_tree(listing, server->jobs.principals.by_key, arguments->cursor, list_share);
        return !*name || refuse(error, PBSE_IVALREQ, "Shares are only listed all together");
    }
    if (arguments->kind >= OBJECT_RESOURCE)
        return fill_from_catalogue(listing, arguments, cursor, error);
    if (of_nodes && *name == ':' && !check_label(&server->nodes, listing->label = name + 1, error))
        return false;
    if (!*name || listing->label) {
        *cursor = list_tree(listing, of_nodes ? server->nodes.by_name : server->config.queues,
                            arguments->cursor, of_nodes ? list_node : list_queue);
        return true;
    }

    const void *object = of_nodes ? (void *)nodes_find(&server->nodes, name, error)
                                  : config_find_queue(&server->config, name, error);

    if (object)
        (of_nodes ? list_node : list_queue)(listing, name, object);
    return object != NULL;
}

bool request_status(struct call *call, GError **error)
{
    const struct status_args *arguments = call->arguments;
    const struct attribute_table *table = attributes_of(arguments->kind);
    bool may_have_options =
        arguments->kind == OBJECT_JOB
        || (arguments->kind == OBJECT_NODE && attrs_get(&arguments->options, OPTION_NAMES));

    if (!table || (arguments->options.size && !may_have_options))
        return refuse(error, PBSE_IVALREQ,
                      "This server does not know that kind of object, or those options");
    if (arguments->kind == OBJECT_JOB)
        return status_of_jobs(call, error);

    struct attribute_table with_site_resources =
        catalogue_table(&call->server->config.catalogue, arguments->kind);
    g_autoptr(Query) query = query_new(&with_site_resources, arguments, call->asker.role, error);
    g_autoptr(GArray) page = page_new();
    struct listing listing = {call->server, query, .selective = arguments->wanted.wanted_len,
                              .page = page, .call = call};
    const char *cursor = NULL; /* may point into the listing */

    if (!query || !fill(&listing, arguments, &cursor, error))
        return false;
    call->reply = page_encode(page, cursor);
    return true;
}

bool request_statistics(struct call *call, GError **error)
{
    const struct server *server = call->server;

    if (((const struct attrs *)call->arguments)->size)
        return refuse(error, PBSE_IVALREQ, "This server knows no options of a statistics request");

    g_auto(statistics) all =
        server->statistics_of ? server->statistics_of(server->driver) : (struct statistics){0};

    call_answer(call, &all);
    return true;
}
