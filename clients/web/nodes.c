/* The documents about nodes. */
#include <string.h>

#include "clients/policy/nodes.h"
#include "clients/web/view.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/model/node_status.h"
#include "lib/wire/details.h"

#define USUAL_CELLS 512
#define MOST_CELLS 4096

static json_t *describe_cell(const struct mirror *mirror, guint offset, guint count)
{
    struct node_totals sum = {0};
    const char *first = NULL;
    const char *last = NULL;
    const struct live_node *node;

    EACH_LIVE_NODE (node, mirror, offset) {
        node_totals_add(&sum, node);
        first = first ?: node->name;
        last = node->name;
        if (sum.nodes == count)
            break;
    }
    return json_pack("{sI so so sI sI sI sI sI}", "offset", (json_int_t)offset, "first",
                     json_text(first), "last", json_text(last), "nodes", (json_int_t)sum.nodes,
                     "offline", (json_int_t)sum.offline, "down", (json_int_t)sum.down, "cpus",
                     (json_int_t)sum.cpus, "used_cpus", (json_int_t)sum.used_cpus);
}

json_t *view_map(const struct view *view, GError **error)
{
    struct window window = {0, G_MAXINT};
    guint most_cells = USUAL_CELLS;
    const struct mirror *mirror;

    if (!view_number(view, "offset", 0, G_MAXINT, &window.offset, error)
        || !view_number(view, "limit", 0, G_MAXINT, &window.limit, error)
        || !view_number(view, "cells", 1, MOST_CELLS, &most_cells, error))
        return NULL;

    g_autoptr(GMutexLocker) held = feed_hold(view->feed, &mirror, error);

    if (!held)
        return NULL;

    guint total = (guint)g_sequence_get_length(mirror->nodes);
    guint end = MIN(window.offset + window.limit, total);
    guint step = (end - MIN(window.offset, end) + most_cells - 1) / most_cells;
    json_t *cells = json_array();

    for (guint at = window.offset; at < end; at += step)
        json_array_append_new(cells, describe_cell(mirror, at, MIN(step, end - at)));
    return paged_document(window, total, "cells", cells);
}

static json_t *describe_node(const struct live_node *node)
{
    g_autofree char *state = g_ascii_strdown(node->state, -1);

    return json_pack("{so ss sI sI sI sI}", "name", json_text(node->name), "state", state, "cpus",
                     (json_int_t)node->cpus, "used_cpus", (json_int_t)node->used_cpus, "gpus",
                     (json_int_t)node->gpus, "used_gpus", (json_int_t)node->used_gpus);
}

json_t *view_nodes(const struct view *view, GError **error)
{
    struct window window;
    const struct mirror *mirror;
    g_autoptr(GMutexLocker) held =
        view_window(view, &window, error) ? feed_hold(view->feed, &mirror, error) : NULL;
    const struct live_node *node;

    if (!held)
        return NULL;

    json_t *nodes = json_array();

    EACH_LIVE_NODE (node, mirror, window.offset) {
        if (json_array_size(nodes) == window.limit)
            break;
        json_array_append_new(nodes, describe_node(node));
    }
    return paged_document(window, (guint)g_sequence_get_length(mirror->nodes), "nodes", nodes);
}

/* In 0,2-3/7.host,1/8.host an id follows each slash. */
static char *ids_of_jobs(const struct object_status *node, guint *count)
{
    g_auto(GStrv) items = object_items(node, "jobs");
    GString *ids = g_string_new(NULL);

    for (char **item = items; *item; item++)
        if (strchr(*item, '/') && ++*count <= MOST_LISTED)
            g_string_append_printf(ids, "%s%s", ids->len ? "," : "", strchr(*item, '/') + 1);
    return g_string_free(ids, FALSE);
}

json_t *view_node(const struct view *view, GError **error)
{
    if (!hostname_is_valid(view->name)) {
        fail(error, PBSE_IVALREQ, "'%s' is not a node's name", view->name);
        return NULL;
    }

    g_autoptr(Object) node = object_fetch(view->client, OBJECT_NODE, view->name,
                                          NODE_ATTRIBUTES ",gpus,jobs,note,status", error);
    guint count = 0;
    g_autofree char *ids = node ? ids_of_jobs(node, &count) : NULL;
    json_t *jobs = ids ? view_named_jobs(view, ids, error) : NULL;

    if (!jobs)
        return NULL;

    g_auto(object_status) status = {.attributes = node_status_items(&node->attributes)};
    struct live_node brief = live_node_of(node);
    json_t *document = describe_node(&brief);

    json_object_update_new(document,
                           json_pack("{so so so so so so sI so}", "properties",
                                     json_attribute_items(node, "properties"), "note",
                                     json_attribute_text(node, "note"), "health",
                                     json_attribute_text(&status, STATUS_MESSAGE), "load",
                                     json_attribute_real(&status, "loadave"), "memory_bytes",
                                     json_attribute_bytes(node, "resources_available.mem"),
                                     "used_memory_bytes",
                                     json_attribute_bytes(node, "resources_assigned.mem"),
                                     "job_count", (json_int_t)count, "jobs", jobs));
    return document;
}
