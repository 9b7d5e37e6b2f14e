#include "clients/common/servers.h"

#include <string.h>

#include "lib/base/hostname.h"
#include "lib/base/say.h"

/* The default server's name may not be one that can be dialled: in a personal cluster it is this
 * host's, but nothing listens there. So a name is first compared with the default server's. */
static struct client *default_if_named(struct servers *servers, const char *name)
{
    struct client *client = strpbrk(name, ":/") ? NULL : servers_get(servers, NULL, NULL);
    const char *own = client ? client_server_name(client, NULL) : NULL;

    return own && hostname_equal(own, name) ? client : NULL;
}

struct client *servers_get(struct servers *servers, const char *name, GError **error)
{
    guint index;

    name = name ?: "";
    if (!servers->clients) {
        servers->clients = g_ptr_array_new_with_free_func((GDestroyNotify)client_free);
        servers->names = g_ptr_array_new_with_free_func(g_free);
    }
    if (g_ptr_array_find_with_equal_func(servers->names, name, g_str_equal, &index))
        return servers->clients->pdata[index];

    struct client *client = *name ? default_if_named(servers, name) : NULL;

    if (client || !(client = client_new(*name ? name : NULL, error)))
        return client;
    if (servers->patience_s)
        client_set_patience(client, servers->patience_s);
    g_ptr_array_add(servers->clients, client);
    g_ptr_array_add(servers->names, g_strdup(name));
    return client;
}

struct client *servers_split(struct servers *servers, const char *destination, char **name,
                             GError **error)
{
    const char *at = strchrnul(destination, '@');

    *name = g_strndup(destination, (gsize)(at - destination));
    return servers_get(servers, *at ? at + 1 : NULL, error);
}

void servers_clear(struct servers *servers)
{
    g_clear_pointer(&servers->clients, g_ptr_array_unref);
    g_clear_pointer(&servers->names, g_ptr_array_unref);
}

bool call_server(struct client *client, enum message_type type, const void *arguments, void *result,
                 GError **error)
{
    bool answered = client_call(client, type, arguments, result, error);
    const GPtrArray *warnings = client_warnings(client);

    for (guint i = 0; i < warnings->len; i++)
        say_warning("%s", (const char *)warnings->pdata[i]);
    return answered;
}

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

int exit_status_for(const GError *error)
{
    return error->code % 256 ?: EXIT_FAILURE;
}
