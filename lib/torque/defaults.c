/* What a program can ask without a connection: servers' names, ports, and the texts of errors. */
#include <netdb.h>
#include <string.h>

#include "lib/torque/connection.h"
#include "lib/torque/pbs_ifl.h"

#define LONGEST_LIST (4 * (PBS_MAXSERVERNAME + 1))

int pbs_errno;

/* Maui declares these two itself, so no header may. It would watch rpp_fd if that were not -1. */
int rpp_fd = -1;
unsigned get_svrport(char *service, char *protocol, unsigned fallback);

unsigned get_svrport(char *service, char *protocol, unsigned fallback)
{
    struct servent entry;
    struct servent *found = NULL;
    char strings[1024];

    getservbyname_r(service, protocol, &entry, strings, sizeof strings, &found);
    return found ? GUINT16_FROM_BE((guint16)found->s_port) : fallback;
}

/* Another thread may be reading it. */
static char *keep(char *kept, size_t size, const char *text)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    if (strcmp(kept, text) != 0)
        g_strlcpy(kept, text, size);
    return kept;
}

/* Programs put a name into destinations and job ids, where a socket's path would not do. */
static const char *name_at(struct client *client, guint index)
{
    if (!client || index >= client_address(client)->count)
        return "";

    const struct address *address = client_address(client);
    const struct endpoint *endpoint = &address->endpoints[index];

    if (!endpoint_is_socket(endpoint) || (address->count > 1 && !strchr(endpoint->name, '/')))
        return endpoint->name;
    client_set_patience(client, 0);
    return client_server_name(client, NULL) ?: endpoint->text;
}

char *pbs_default(void)
{
    static char name[PBS_MAXSERVERNAME + 1];
    g_autoptr(Client) client = client_new(NULL, NULL);

    return keep(name, sizeof name, name_at(client, 0));
}

char *pbs_fbserver(void)
{
    static char name[PBS_MAXSERVERNAME + 1];
    g_autoptr(Client) client = client_new(NULL, NULL);

    return keep(name, sizeof name, name_at(client, 1));
}

char *pbs_get_server_list(void)
{
    static char list[LONGEST_LIST];
    g_autoptr(Client) client = client_new(NULL, NULL);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; client && i < client_address(client)->count; i++)
        g_string_append_printf(names, "%s%s", i ? "," : "", name_at(client, i));
    return keep(list, sizeof list, names->str);
}

char *pbse_to_txt(int code)
{
    bool is_torques = (code > PBSE_FLOOR && code < PBSE_CEILING)
                   || (code > PBSE_RMFLOOR && code < PBSE_RMCEILING);

    if (code == PBSE_NONE)
        return "no error";
    return is_torques
             ? (char *)error_standard_message(code) ?: "An error that Capstan does not give"
             : NULL;
}

char *pbs_strerror(int code)
{
    return code > PBSE_ ? pbse_to_txt(code) : strerror(code);
}
