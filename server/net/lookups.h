/* Finding a caller's user, groups and host beside the loop. Callers that need the same name share
 * one look-up, so a name that is slow takes one thread, and delays only those who have it. */
#pragma once

#include <event2/event.h>

#include "server/net/handshake.h"
#include "server/net/lines.h"

/* Taking it out of its line calls it off. */
struct inquiry {
    struct spot spot;
    struct handshake *handshake; /* gets the names, or an error */
    void (*done)(void *context);
    void *context;
};

struct lookups *lookups_new(struct event_base *loop);
/* All inquiries must have been called off. */
void lookups_free(struct lookups *lookups);
/* It may be done before this returns. */
void lookups_identify(struct lookups *lookups, struct inquiry *inquiry);
