#include "clients/common/servers.h"

#include "lib/base/say.h"

void say_warnings(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        say_warning("%s", (const char *)warnings->pdata[i]);
}

bool call_server(struct client *client, enum message_type type, const void *arguments, void *result,
                 GError **error)
{
    bool answered = client_call(client, type, arguments, result, error);

    say_warnings(client_warnings(client));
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
