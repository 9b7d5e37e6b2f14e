/* Apart from servers.c, so that a command that lists nothing need not load every table. */
#include "clients/common/servers.h"

static void collect_name(const struct object_status *object, void *names)
{
    g_ptr_array_add(names, g_strdup(object->name));
}

GPtrArray *list_names(struct client *client, struct status_args query, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    /* Asking for no attribute would bring them all. */
    char *any = (char *)attributes_of(query.kind)->rows[0].name;

    query.wanted.wanted_len = 1;
    query.wanted.wanted_val = &any;
    return client_list(client, query, collect_name, names, error) ? g_steal_pointer(&names) : NULL;
}
