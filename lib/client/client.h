/* Calling the server. A client connects when it first needs to, and outlasts a restart of the
 * server: a request whose answer was lost is sent again with the same token, and acts once. */
#pragma once

#include "lib/client/address.h"
#include "lib/client/pipeline.h"
#include "lib/wire/message.h"

struct client;

/* `server` is a name as in PBS_DEFAULT, or NULL for the default one. */
struct client *client_new(const char *server, GError **error);
void client_free(struct client *client);

/* How long to keep trying a server that has not yet been reached. Without this or
 * PBS_CONNECT_TIMEOUT, it is long enough for a restart unless the address is deserted. */
void client_set_patience(struct client *client, int seconds);
/* Has it try only briefly, unless it was told how long. */
void client_expect_no_restart(struct client *client);
/* The server's name, as in job ids. */
const char *client_server_name(struct client *client, GError **error);

const struct address *client_address(const struct client *client);

/* Makes a request. `result` is filled if its type has one. MSG_WAIT waits out any outage. */
bool client_call(struct client *client, enum message_type type, const void *arguments, void *result,
                 GError **error);
/* Adds a request to a pipeline. One that does no harm if it acts twice can spare the server a
 * token. */
void client_pipe(GArray *pipeline, enum message_type type, const void *arguments, bool acts_once);
/* Makes those requests, in order. Each gets its answer, up to the first that meets an outage. */
void client_call_piped(struct client *client, enum message_type type, GArray *pipeline);
/* Tries a request that has no result on a new connection, once, whatever comes of it. */
void client_call_once(const struct client *client, enum message_type type, const void *arguments);
/* Calls `visit` for each object of a listing, page by page. The query's cursor is not used, and
 * its name may be NULL. */
bool client_list(struct client *client, struct status_args query,
                 void (*visit)(const struct object_status *object, void *context), void *context,
                 GError **error);
/* The warnings of the last call. */
const GPtrArray *client_warnings(const struct client *client);

typedef struct client Client;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Client, client_free)
