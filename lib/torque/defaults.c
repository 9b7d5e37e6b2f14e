/* What a program can ask without a connection: servers' names, ports, and the texts of errors. */
#include <netdb.h>
#include <string.h>

#include "lib/torque/connection.h"
#include "lib/torque/pbs_ifl.h"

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

/* Programs put the name into destinations and job ids, where a socket's path would not do. */
char *pbs_default(void)
{
    static char name[PBS_MAXSERVERNAME + 1];
    static GMutex lock;
    g_autoptr(Client) client = client_new(NULL, NULL);
    const char *text = client ? client_address(client)->text : "";

    if (client && address_is_socket(client_address(client))) {
        client_set_patience(client, 0);
        text = client_server_name(client, NULL) ?: text;
    }

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    /* Another thread may be reading it. */
    if (strcmp(name, text) != 0)
        g_strlcpy(name, text, sizeof name);
    return name;
}

char *pbs_get_server_list(void)
{
    return pbs_default();
}

/* Capstan has no second server to fall back on. */
char *pbs_fbserver(void)
{
    static char none[1];

    return none;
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
