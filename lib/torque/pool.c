/* The calls that count nodes. */
#include <string.h>

#include "lib/base/text.h"
#include "lib/torque/connection.h"
#include "lib/torque/pbs_ifl.h"

#define NO_RESERVATIONS "Reservations are made with setres or qmgr"

struct count {
    GStrv properties; /* that a node must have */
    int available;
    int allocated;
    int down;
};

static void count_node(const struct object_status *node, void *context)
{
    struct count *count = context;
    const char *state = attrs_get(&node->attributes, ATTR_NODE_state);

    for (char **property = count->properties; *property; property++)
        if (!text_equal(*property, node->name)
            && !list_contains(attrs_get(&node->attributes, ATTR_NODE_properties), *property))
            return;
    if (list_contains(state, ND_down) || list_contains(state, ND_offline))
        count->down++;
    else if (list_contains(state, ND_free))
        count->available++;
    else
        count->allocated++;
}

/* nodes, or nodes=PROPERTY:PROPERTY... */
static bool count_nodes(int handle, const char *query, struct count *count, GError **error)
{
    char *wanted[] = {ATTR_NODE_state, ATTR_NODE_properties};
    g_auto(GStrv) pair = g_strsplit(query ?: "", "=", 2);

    if (!text_equal(pair[0], "nodes"))
        return refuse(error, PBSE_RMBADPARAM, "Only nodes can be counted");

    const char *list = pair[1] ?: "";

    if (g_ascii_isdigit(*list) || strpbrk(list, "+="))
        return refuse(error, PBSE_NOSUP,
                      "Nodes are counted by their properties. qsub --dry-run says whether a "
                      "request fits");

    g_auto(GStrv) properties = g_strsplit(list + (*list == ':'), ":", -1);

    *count = (struct count){properties};
    return connection_list(
        handle, (struct status_args){OBJECT_NODE, .wanted = {G_N_ELEMENTS(wanted), wanted}},
        count_node, count, error);
}

int pbs_rescquery(int handle, char **queries, int count, int *available, int *allocated,
                  int *reserved, int *down)
{
    g_autoptr(GError) error = NULL;
    struct count nodes;

    for (int i = 0; i < count && count_nodes(handle, queries[i], &nodes, &error); i++) {
        available[i] = nodes.available;
        allocated[i] = nodes.allocated;
        reserved[i] = 0;
        down[i] = nodes.down;
    }
    return connection_conclude(handle, error);
}

static bool count_for(int handle, const char *query, struct count *nodes)
{
    g_autoptr(GError) error = NULL;
    bool counted = count_nodes(handle, query, nodes, &error);

    connection_conclude(handle, error);
    return counted;
}

char *avail(int handle, char *query)
{
    struct count nodes;

    if (!count_for(handle, query, &nodes))
        return "?";
    return nodes.available ? "yes" : nodes.allocated + nodes.down ? "no" : "never";
}

/* The counts are always fresh, whatever `update` is. */
int totpool(int handle, int update)
{
    struct count nodes;

    return count_for(handle, "nodes", &nodes) ? nodes.available + nodes.allocated + nodes.down : -1;
}

int usepool(int handle, int update)
{
    struct count nodes;

    return count_for(handle, "nodes", &nodes) ? nodes.allocated + nodes.down : -1;
}

int pbs_rescreserve(int handle, char **queries, int count, resource_t *reservation)
{
    return connection_refuse(handle, PBSE_NOSUP, NO_RESERVATIONS);
}

int pbs_rescrelease(int handle, resource_t reservation)
{
    return connection_refuse(handle, PBSE_NOSUP, NO_RESERVATIONS);
}
