/* The relay: passing packets between a job's nodes, and between its first node and its owner.
 *
 * Packets reveal nothing of the store, so they wait for no commit. The server keeps none: it only
 * knows where each client is attached. It also ends an interactive job whose user is gone. */
#pragma once

#include "server/requests/server.h"

struct relay *relay_new(void);
void relay_free(struct relay *relay);

/* The peer that a packet goes to, or 0 to drop it. If it is for a node whose part in the run is
 * over, `bounce` gets what to send back instead. */
peer_id relay_route(const struct server *server, const struct caller *caller, struct reader packet,
                    GBytes **bounce);
/* A job has entered a state, or has been loaded. */
void relay_notify(struct server *server, const struct job *job);
void relay_forget(struct server *server, peer_id peer);
