/* The servers that a program talks to: the default one, and any that an argument names after @. */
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

typedef struct servers Servers;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Servers, servers_clear)
