/* Wakes an external scheduler, beside the loop: connects, writes the cause as four bytes in network
 * order, and closes. A summons that fails is not repeated, since a scheduler looks for itself when
 * it starts. */
#pragma once

#include <event2/event.h>

#include "server/world/batch.h"

struct bell;

struct bell *bell_new(struct event_base *loop);
/* Takes over the summons' contents. Those that come while it rings become one. */
void bell_ring(struct bell *bell, struct summons *summons);
void bell_free(struct bell *bell);
