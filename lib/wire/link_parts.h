/* What link.c and link_input.c share.
 *
 * A request costs one read and its reply one write. The kernel is asked to watch for room only once
 * a write has fallen short, and to stop watching for input only once some comes that must wait. */
#pragma once

#include <event2/buffer.h>

#include "lib/wire/link.h"

struct link {
    int socket;
    int write_errno;
    struct event *reader;
    struct event *writer;
    struct evbuffer *input;
    struct evbuffer *output;
    struct channel channel;
    const struct link_handlers *handlers;
    void *context;
    struct turn *turn;
    size_t frame_limit;
    size_t *unsent_total;
    int64_t patience_ms;
    bool watched; /* for input */
    bool stands_still;
    bool writing; /* its writer is to be called */
    bool paused;
    bool throttled;
    bool held; /* by may_take */
    bool delivering;
    bool freed;
};

/* Starts its patience anew. */
void link_watch_input(struct link *link);
/* Call it when anything has changed that lets frames be delivered or holds them back. */
void link_update_reading(struct link *link);
/* `what` is 0 to go on with what has been read already. */
void link_on_readable(evutil_socket_t unused, short what, void *context);
