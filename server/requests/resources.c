#include "server/requests/resources.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/slots.h"
#include "server/jobs/review.h"

#define COUNTING_SETTINGS                                                                          \
    "resources_available,max_user_res,max_group_res,max_run_res,max_queued_res,"                   \
    "queued_jobs_threshold_res"

static bool vector_names(const char *vector, const char *resource)
{
    g_auto(GStrv) names = vector_site_names(vector);

    for (char **name = names; *name; name++)
        if (g_ascii_strcasecmp(*name, resource) == 0)
            return true;
    return false;
}

static bool refers_to(enum object_kind kind, struct attr setting, const char *resource)
{
    const struct attribute *row = attribute_find(attributes_of(kind), setting.name);

    if (row && row->type == TYPE_MAP)
        return (row->entry[1].type == TYPE_SLOT || row->entry[1].type == TYPE_VECTOR)
            && vector_names(setting.value, resource);
    return row && row->type == TYPE_RESOURCES
        && g_ascii_strcasecmp(attrs_member_of(setting.name, row->name) ?: "", resource) == 0;
}

static bool lacks(enum object_kind kind, const char *name, const struct attrs *settings,
                  const char *resource, GError **error)
{
    ATTRS_FOREACH (each, settings)
        if (refers_to(kind, each, resource))
            return refuse(error, PBSE_IVALREQ, "The resource is in use. First run: unset %s %s %s",
                          attributes_of(kind)->object, name, each.name);
    return true;
}

/* `offset` is that of the attributes in each of the tree's objects. */
static bool all_lack(enum object_kind kind, GTree *objects, size_t offset, const char *resource,
                     GError **error)
{
    for (GTreeNode *at = g_tree_node_first(objects); at; at = g_tree_node_next(at))
        if (!lacks(kind, g_tree_node_key(at), G_STRUCT_MEMBER_P(g_tree_node_value(at), offset),
                   resource, error))
            return false;
    return true;
}

static bool no_job_has(const struct server *server, const char *resource, GError **error)
{
    enum metric metric = site_metric_named(config_metrics(&server->config), resource);
    const struct tally *jobs = server->jobs.census.server;

    return metric == NO_METRIC || (!jobs->assigned.of[metric] && !jobs->asked.amounts.of[metric])
        || refuse(
               error, PBSE_IVALREQ,
               "Jobs have some %s, or are waiting for it, as it is now defined. Let them end first",
               resource);
}

/* Values that outlived their resource, or its type, would be printed but could not be read back. */
bool resource_may_change(struct server *server, const char *name, const struct attrs *before,
                         struct attrs *after, GError **error)
{
    struct config *config = &server->config;

    if (attribute_find(&resource_attributes, name)
        || (after && text_equal(attrs_get(before, "type"), attrs_get(after, "type"))
            && resource_is_consumable(before) == resource_is_consumable(after)))
        return true;
    if (after)
        attrs_set(after, "scope", NULL);
    return lacks(OBJECT_SERVER, "@default", &config->settings, name, error)
        && all_lack(OBJECT_QUEUE, config->queues, offsetof(struct queue, attributes), name, error)
        && all_lack(OBJECT_NODE, server->nodes.by_name, offsetof(struct node, attributes), name,
                    error)
        && all_lack(OBJECT_PLAN, catalogue_objects(&config->catalogue, OBJECT_PLAN), 0, name, error)
        && no_job_has(server, name, error);
}

/* The scope that a change gives to a resource, if that is a new one; and the resource's name. */
static const char *new_scope(const struct server *server, enum object_kind kind,
                             const struct change *change, const char **name)
{
    const char *dot = kind <= OBJECT_NODE ? strchr(change->name, '.') : NULL;
    const struct attribute *row = dot ? attribute_find(attributes_of(kind), change->name) : NULL;
    GTreeNode *known = row ? g_tree_lookup_node(
                           catalogue_objects(&server->config.catalogue, OBJECT_RESOURCE), dot + 1)
                           : NULL;

    if (!known || change->kind == CHANGE_UNSET || !list_contains(COUNTING_SETTINGS, row->name)
        || attribute_find(&resource_attributes, dot + 1)
        || !resource_is_consumable(g_tree_node_value(known)))
        return NULL;

    const struct attrs *definition = g_tree_node_value(known);
    const char *old = attrs_get(definition, "scope");
    bool moves_to_server = kind == OBJECT_SERVER && text_equal(row->name, "resources_available")
                        && all_lack(OBJECT_NODE, server->nodes.by_name,
                                    offsetof(struct node, attributes), dot + 1, NULL);
    const char *scope = kind == OBJECT_NODE     ? "node"
                      : old && !moves_to_server ? old
                      : strpbrk(attrs_get(definition, "flag") ?: "", "hn") ? "node"
                                                                           : "cluster";

    *name = g_tree_node_key(known);
    return text_equal(scope, old) ? NULL : scope;
}

bool resources_allow(const struct server *server, const struct manage_args *request, GError **error)
{
    const struct metrics *metrics = config_metrics(&server->config);
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    guint free_places = 0;

    for (enum metric metric = FIRST_SITE_METRIC; metric < METRIC_COUNT; metric++)
        free_places += !metric_name(metrics, metric);
    for (u_int i = 0; i < request->changes.changes_len; i++) {
        const char *name;

        if (!new_scope(server, request->kind, &request->changes.changes_val[i], &name))
            continue;
        if (!no_job_has(server, name, error))
            return false;
        if (site_metric_named(metrics, name) == NO_METRIC)
            g_hash_table_add(added, (char *)name);
    }
    return g_hash_table_size(added) <= free_places
        || refuse(
               error, PBSE_NOSUP,
               "A site may have %d resources of its own counted. Delete one that has a scope in: "
               "list resource",
               MOST_SITE_METRICS);
}

void resources_follow(struct server *server, const struct manage_args *request, GPtrArray *warnings)
{
    struct catalogue *catalogue = &server->config.catalogue;

    for (u_int i = 0; i < request->changes.changes_len; i++) {
        const char *name;
        const char *scope =
            new_scope(server, request->kind, &request->changes.changes_val[i], &name);

        if (!scope)
            continue;

        g_auto(Attrs) definition =
            attrs_copy(catalogue_find(catalogue, OBJECT_RESOURCE, name, NULL));

        attrs_set(&definition, "scope", scope);
        catalogue_set(catalogue, server->world.batch, OBJECT_RESOURCE, name, &definition, NULL);
        server->config.epoch++;
        if (request->kind == OBJECT_NODE)
            node_changed(&server->nodes, nodes_find(&server->nodes, request->name, NULL), false);
        if (jobs_review_resource(&server->jobs, name))
            add_warning(warnings, "%s is not counted for the jobs that are running already", name);
    }
}
