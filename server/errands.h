/* Replies that are slow to compose, such as forecasts. They are made one at a time beside the loop,
 * and users take turns. */
#pragma once

#include "server/net/peers.h"

struct errands *errands_new(struct event_base *loop, struct peers *peers);
void errands_free(struct errands *errands);

/* Takes over the message's draft, unless its peer has gone. */
void errands_add(struct errands *errands, struct outgoing *message);
/* Gives up those of a peer that has gone. */
void errands_abandon(struct errands *errands, peer_id peer);
