/* The servers that a command talks to: the default one, and any that an argument names after @. */
#pragma once

#include "lib/client/client.h"

/* Zeroed, it has none yet. */
struct servers {
    GPtrArray *clients;
    GPtrArray *names;
    int patience_s; /* for a server that is down; 0 leaves it to PBS_CONNECT_TIMEOUT */
};

/* The client for a server's name; NULL or "" is the default one. */
struct client *servers_get(struct servers *servers, const char *name, GError **error);
/* For NAME[@SERVER]: the client, and the NAME. */
struct client *servers_split(struct servers *servers, const char *destination, char **name,
                             GError **error);
void servers_clear(struct servers *servers);

/* Makes a request, and prints its warnings. */
bool call_server(struct client *client, enum message_type type, const void *arguments, void *result,
                 GError **error);
/* The names of the objects that a query selects. */
GPtrArray *list_names(struct client *client, struct status_args query, GError **error);
/* The status with which most commands report an error: its number modulo 256. */
int exit_status_for(const GError *error);

typedef struct servers Servers;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Servers, servers_clear)
