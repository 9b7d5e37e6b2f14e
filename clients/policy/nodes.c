#include "clients/policy/nodes.h"

#include "lib/base/text.h"

GPtrArray *nodes_fetch(struct client *client, GError **error)
{
    return objects_fetch(client, (struct status_args){OBJECT_NODE}, NODE_ATTRIBUTES, error);
}

const char *node_maui_state(const struct object_status *node)
{
    const char *state = object_text(node, "state", "");

    if (list_contains(state, "down"))
        return "Down";
    if (list_contains(state, "offline"))
        return node_busy_cpus(node) ? "Draining" : "Drained";
    if (!list_contains(state, "free"))
        return "Busy";
    return node_busy_cpus(node) ? "Running" : "Idle";
}

bool node_has_features(const struct object_status *node, const char *features)
{
    g_auto(GStrv) names = g_strsplit_set(features ?: "", ":,", -1);

    for (char **name = names; *name; name++)
        if (!list_contains(object_text(node, "properties", NULL), *name))
            return false;
    return true;
}
