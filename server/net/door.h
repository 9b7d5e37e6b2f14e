/* Connections from their arrival until it is known who they are. Nothing that they send reaches the
 * core before that.
 *
 * A source is an address, or on the UNIX socket a uid. Each has a line of its own for MUNGE. When a
 * source has too many connections here, or the server has, the oldest of the most crowded source
 * makes way: so those that say nothing cannot keep others out. */
#pragma once

#include "lib/wire/link.h"
#include "server/config/access.h"
#include "server/net/refusals.h"
#include "server/report/measures.h"

struct door_handlers {
    /* Takes over the link, which is paused, and what the caller holds; or refuses both. */
    bool (*let_in)(void *context, struct link *link, struct caller *caller, GError **error);
    guint (*count_inside)(void *context);
};

struct door *door_new(struct turn *turn, const char *server_name, struct refusals *refusals,
                      const struct door_handlers *handlers, void *context);
void door_free(struct door *door);
void door_count(const struct door *door, struct connection_counts *counts);
/* Takes over a socket that has just been accepted. */
void door_receive(struct door *door, int socket);
