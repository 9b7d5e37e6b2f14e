/* The change stream: clients that follow what changes. doc/protocol.md describes it.
 *
 * All that is kept of a follower is its place in the journal. One that waits is only woken, and
 * asks again, so that the work of an answer is always part of its user's share of the loop. */
#pragma once

#include "server/requests/server.h"

struct followers *followers_new(void);
void followers_free(struct followers *followers);
/* Answers those that wait, if anything has changed since they asked. */
void followers_wake(struct server *server);
void followers_forget(struct server *server, peer_id peer);
