#include "server/nodes/nodes.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"
#include "lib/wire/details.h"
#include "server/nodes/room.h"

#define NOTE_DELETED "deleted"
/* A node that has never reported may have any memory: no job is refused for lack of it. */
#define UNKNOWN_MEMORY_BYTES (INT64_C(1) << 43)
#define MOST_MEMORY_BYTES (INT64_C(1) << 50)

static void free_node(void *data)
{
    struct node *node = data;

    timetable_clear(&node->timetable);
    g_ptr_array_unref(node->shares);
    attrs_clear(&node->attributes);
    attrs_clear(&node->notes);
    attrs_clear(&node->status);
    g_free(node->rival);
    g_free(node->name);
    g_free(node);
}

static int compare_names(const void *a, const void *b, void *unused)
{
    return strverscmp(a, b);
}

void nodes_init(struct nodes *nodes, struct world *world, const struct attrs *settings,
                const struct metrics *metrics)
{
    *nodes = (struct nodes){
        .world = world,
        .by_name = g_tree_new_full(compare_names, NULL, NULL, free_node),
        .by_peer = g_hash_table_new(g_int64_hash, g_int64_equal),
        .by_relay = g_hash_table_new(g_int64_hash, g_int64_equal),
        .settings = settings,
        .metrics = metrics,
        .matrix = matrix_new(),
        .deleted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    for (int view = 0; view < VIEW_COUNT; view++)
        nodes->views[view] = pool_new();
}

void nodes_clear(struct nodes *nodes)
{
    for (int view = 0; view < VIEW_COUNT; view++)
        pool_free(nodes->views[view]);
    matrix_free(nodes->matrix);
    g_hash_table_unref(nodes->deleted);
    g_hash_table_unref(nodes->by_peer);
    g_hash_table_unref(nodes->by_relay);
    g_tree_unref(nodes->by_name);
}

struct amounts node_capacity(const struct node *node)
{
    const char *memory = attrs_get(&node->attributes, "resources_available.mem")
                           ?: attrs_get(&node->notes, "physmem");
    int64_t cpus =
        attrs_get_number(&node->attributes, "np", attrs_get_number(&node->notes, "ncpus", 1));
    int64_t gpus =
        attrs_get_number(&node->attributes, "gpus", attrs_get_number(&node->notes, "ngpus", 0));
    int64_t bytes = UNKNOWN_MEMORY_BYTES;

    if (memory)
        parse_size(memory, &bytes);
    return (struct amounts){{
        [METRIC_CPUS] = amount_from(METRIC_CPUS, CLAMP(cpus, 0, RANGES_MAX_INDEX)),
        [METRIC_MEMORY] = amount_from(METRIC_MEMORY, MIN(bytes, MOST_MEMORY_BYTES)),
        [METRIC_GPUS] = amount_from(METRIC_GPUS, CLAMP(gpus, 0, RANGES_MAX_INDEX)),
    }};
}

bool node_is_offline(const struct node *node)
{
    return attrs_get(&node->attributes, "state") != NULL;
}

const char *node_unfitness(const struct nodes *nodes, const struct node *node)
{
    const char *state = attrs_get(&node->status, STATUS_STATE);
    bool down_on_error =
        text_equal(attribute_value(&server_attributes, nodes->settings, "down_on_error"), "True");

    if (text_equal(state, "down") || (down_on_error && attrs_get(&node->status, STATUS_MESSAGE)))
        return "down";
    return text_equal(state, "busy") ? "busy" : NULL;
}

static GStrv labels_of(const struct node *node)
{
    g_autofree char *short_name = hostname_short(node->name);
    g_auto(GStrv) properties =
        g_strsplit(attrs_get(&node->attributes, "properties") ?: "", ",", -1);
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();

    g_strv_builder_add(labels, node->name);
    if (!text_equal(short_name, node->name))
        g_strv_builder_add(labels, short_name);
    for (char **property = properties; *property; property++)
        if (!text_equal(*property, node->name) && !text_equal(*property, short_name))
            g_strv_builder_add(labels, *property);
    return g_strv_builder_end(labels);
}

static void leave_views(struct nodes *nodes, struct node *node)
{
    for (int view = 0; view < VIEW_COUNT; view++)
        if (node->hosts[view])
            pool_remove(nodes->views[view], g_steal_pointer(&node->hosts[view]));
    nodes->epoch++;
    nodes->roster++;
}

void node_changed(struct nodes *nodes, struct node *node, bool store)
{
    g_auto(GStrv) labels = labels_of(node);
    struct amounts capacity = node_capacity(node);
    int views = node->peer && !node_is_offline(node) && !node_unfitness(nodes, node) ? VIEW_COUNT
                                                                                     : VIEW_ALL + 1;

    amounts_read_settings(nodes->metrics, &node->attributes, "resources_available", &capacity);
    leave_views(nodes, node);
    for (int view = 0; view < views; view++)
        node->hosts[view] =
            pool_add(nodes->views[view], node, (const char *const *)labels, &capacity);
    node->timetable.capacity = capacity;
    site_set_labels(nodes->matrix, node->site, (const char *const *)labels);
    node_recount(nodes, node);
    nodes->gains++;
    if (store)
        batch_put_record(nodes->world->batch, TABLE_NODES, key_from_text(node->name),
                         &(struct record){node->attributes, node->notes});
}

static gboolean renew_if_unhealthy(void *name, void *node, void *nodes)
{
    if (attrs_get(&((struct node *)node)->status, STATUS_MESSAGE))
        node_changed(nodes, node, false);
    return FALSE;
}

void nodes_reconsider_health(struct nodes *nodes)
{
    g_tree_foreach(nodes->by_name, renew_if_unhealthy, nodes);
}

static struct node *add_node(struct nodes *nodes, const char *name, struct attrs *attributes)
{
    struct node *node =
        g_memdup2(&(struct node){g_strdup(name), .shares = g_ptr_array_new()}, sizeof *node);

    attrs_move(&node->attributes, attributes);
    timetable_init(&node->timetable, node);
    node->site = matrix_add_site(nodes->matrix, node);
    g_tree_insert(nodes->by_name, node->name, node);
    return node;
}

void nodes_load(struct nodes *nodes, const char *name, struct record *stored)
{
    if (attrs_is_true(&stored->notes, NOTE_DELETED)) {
        g_hash_table_insert(nodes->deleted, g_strdup(name),
                            g_strdup(attrs_get(&stored->notes, NODE_NOTE_FILE_LINE) ?: ""));
        return;
    }

    struct node *node = add_node(nodes, name, &stored->attributes);

    attrs_move(&node->notes, &stored->notes);
    node_changed(nodes, node, false);
}

/* A short name is a label of each node whose name starts with it. */
static struct node *find_other_form(const struct nodes *nodes, const char *name)
{
    g_autofree char *short_name = hostname_short(name);
    g_autoptr(GPtrArray) hosts = pool_find(nodes->views[VIEW_ALL], (char *[]){short_name, NULL},
                                           &(struct amounts){0}, FULLEST_FIRST, INT64_MAX);
    struct node *found = NULL;

    for (guint i = 0; i < hosts->len; i++) {
        const struct host *host = hosts->pdata[i];

        if (!hostname_equal(host->name, name))
            continue;
        if (found)
            return NULL;
        found = host->owner;
    }
    return found;
}

struct node *nodes_find(const struct nodes *nodes, const char *name, GError **error)
{
    struct node *node = g_tree_lookup(nodes->by_name, name) ?: find_other_form(nodes, name);

    if (!node)
        refuse(error, PBSE_UNKNODE, "There is no node '%s'. For a list, run: pbsnodes -l all",
               name);
    return node;
}

/* Of a node's state only "offline" is stored. The rest follows from its mom and its jobs. */
static bool reduce_state(struct attrs *attributes, GError **error)
{
    const char *state = attrs_get(attributes, "state");
    g_auto(GStrv) words = g_strsplit(state ?: "", ",", -1);

    for (char **word = words; *word; word++)
        if (!list_contains("free,offline", *word)) {
            refuse(error, PBSE_BADATVAL, "A node's state can be set to free or offline, not %s",
                   *word);
            return elaborate(error, "state");
        }
    attrs_set(attributes, "state", list_contains(state, "offline") ? "offline" : NULL);
    return true;
}

struct node *nodes_create(struct nodes *nodes, const char *name, struct attrs *attributes,
                          GError **error)
{
    const struct node *twin = nodes_find(nodes, name, NULL);

    if (twin) {
        refuse(error, PBSE_NODEEXIST, "Node %s exists. Change it with: set node", twin->name);
        return NULL;
    }
    if (!hostname_is_valid(name)) {
        refuse(error, PBSE_IVALREQ,
               "'%s' is not a host name: use letters, digits, '-', '_' and '.'", name);
        return NULL;
    }
    if (!reduce_state(attributes, error))
        return NULL;

    struct node *node = add_node(nodes, name, attributes);

    g_hash_table_remove(nodes->deleted, name);
    node_changed(nodes, node, true);
    return node;
}

bool node_set_attributes(struct nodes *nodes, struct node *node, struct attrs *attributes,
                         GError **error)
{
    if (!reduce_state(attributes, error))
        return false;
    attrs_move(&node->attributes, attributes);
    node_changed(nodes, node, true);
    return true;
}

void node_take_offline(struct nodes *nodes, struct node *node, const char *reason)
{
    const char *note = attrs_get(&node->attributes, "note");
    g_autofree char *line = text_printable(reason);

    attrs_set(&node->attributes, "state", "offline");
    attrs_setf(&node->attributes, "note", "%.1000s%s%.1000s", note ?: "", note ? "; " : "", line);
    node_changed(nodes, node, true);
    batch_log(nodes->world->batch, "node %s is taken offline: %s", node->name, line);
}

bool nodes_delete(struct nodes *nodes, struct node *node, GError **error)
{
    const char *line = attrs_get(&node->notes, NODE_NOTE_FILE_LINE);
    g_auto(record) marker = {0};

    if (node->shares->len) {
        fail(error, PBSE_IVALREQ, "Cannot delete busy node");
        return explain(error,
                       "Jobs are running on %s. Take it offline and let them end, or if it is gone "
                       "for good, purge them with: qdel -p",
                       node->name);
    }
    if (node->peer) {
        batch_hang_up(nodes->world->batch, node->peer);
        g_hash_table_remove(nodes->by_peer, &node->peer);
    }
    g_hash_table_remove(nodes->by_relay, &node->relay);
    attrs_set(&marker.notes, NOTE_DELETED, "True");
    attrs_set(&marker.notes, NODE_NOTE_FILE_LINE, line);
    batch_put_record(nodes->world->batch, TABLE_NODES, key_from_text(node->name), &marker);
    g_hash_table_insert(nodes->deleted, g_strdup(node->name), g_strdup(line ?: ""));
    leave_views(nodes, node);
    journal_note(nodes->world->journal, OBJECT_NODE, node->name, NULL);
    matrix_remove_site(nodes->matrix, node->site);
    g_tree_remove(nodes->by_name, node->name);
    return true;
}
