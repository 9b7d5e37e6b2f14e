/* Nodes as Maui sees them. */
#pragma once

#include "clients/policy/objects.h"

/* What the functions here read of a node. */
#define NODE_ATTRIBUTES "state,np,properties,resources_available,resources_assigned"

GPtrArray *nodes_fetch(struct client *client, GError **error);

/* Idle, Running, Busy, Draining, Drained or Down. */
const char *node_maui_state(const struct object_status *node);
/* Whether it has each of the properties, which are parted by colons or commas, and may be NULL. */
bool node_has_features(const struct object_status *node, const char *features);

static inline int64_t node_cpus(const struct object_status *node)
{
    return object_number(node, "np", 0);
}

static inline int64_t node_busy_cpus(const struct object_status *node)
{
    return object_number(node, "resources_assigned.ncpus", 0);
}
