/* The server's core, as its driver sees it: events go in, and a batch comes out (see world.h). */
#pragma once

#include "lib/wire/channel.h"
#include "server/config/access.h"
#include "server/jobs/jobs.h"

struct server {
    struct world world;
    struct config config;
    struct nodes nodes;
    struct jobs jobs;
    struct tokens *tokens;
    struct watchers *watchers;
    struct followers *followers;
    struct relay *relay;
    GArray *forecasts; /* the caller's uid, for each that has yet to be answered */
    /* A driver may set these: how much has been sent to a peer, and has yet to leave. */
    size_t (*backlog_of)(void *driver, peer_id peer);
    struct statistics (*statistics_of)(void *driver); /* and its own figures */
    void *driver;
};

struct server *server_new(uint64_t incarnation, int64_t now_ms);
void server_free(struct server *server);

/* Give the core each record of each table from the first to the last of these, in that order. */
#define FIRST_LOADED_TABLE TABLE_SETTINGS
#define LAST_LOADED_TABLE TABLE_ACCOUNTING
bool server_load(void *server, enum table table, GBytes *key, GBytes *value, GError **error);

/* A request from a peer that has proved who it is. Returns about how much memory that ties up
 * until the open batch has been delivered. */
size_t server_handle(struct server *server, const struct caller *caller, const struct frame *frame);
void server_peer_gone(struct server *server, peer_id peer);
/* Acts on what the events since the last call made due or possible. Call it before taking a batch.
 */
void server_settle(struct server *server);

/* How long a node may be silent before its link is closed. */
int64_t server_node_patience_ms(const struct server *server);

typedef struct server Server;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)
