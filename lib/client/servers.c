#include "lib/client/servers.h"

#include <string.h>

#include "lib/base/hostname.h"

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
