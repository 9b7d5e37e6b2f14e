/* Carrying descriptors' bytes through a conduit, with flow control.
 *
 * A source reads only while few of its bytes are still unwritten at the other end. So a writer that
 * floods, or a reader that stalls, holds up its own channel and nothing else. */
#pragma once

#include <event2/event.h>

#include "lib/relay/conduit.h"

struct flow;

/* How far each source has to get for all that was written to it so far to have arrived. */
struct flow_mark {
    uint64_t bytes[CHANNEL_COUNT];
};

/* The loop must be one for files. `on_change` is called from the loop when a channel has made
 * progress or has ended; it may free the flow, and may be NULL. */
struct flow *flow_new(struct event_base *loop, struct conduit *conduit,
                      void (*on_change)(void *context), void *context);
void flow_free(struct flow *flow);
/* The conduit is gone. Sources end, and sinks write out what they hold. */
void flow_disconnect(struct flow *flow);
/* The same, but sources go on, and what they read is discarded. */
void flow_discard(struct flow *flow);

/* These take over the descriptor, which may be a blocking one, and close it at the channel's end.
 */
void flow_add_source(struct flow *flow, unsigned channel, int fd);
void flow_add_sink(struct flow *flow, unsigned channel, int fd);
/* A sink on a descriptor that stays open, and that other flows may have too. */
void flow_borrow_sink(struct flow *flow, unsigned channel, int fd);
/* A source that ends where its file ends now, however fast that grows. */
void flow_add_snapshot(struct flow *flow, unsigned channel, int fd);
/* While a source is followed, the end of its file is only a pause. If the file is truncated,
 * PARCEL_TRUNCATED is sent, and it is read from its start again. */
void flow_follow(struct flow *flow, unsigned channel, bool follow);
/* Lets `filter` see each block before it is sent. It returns how much of it to send. */
void flow_set_filter(struct flow *flow, size_t (*filter)(void *context, char *data, size_t size),
                     void *context);
/* Sends what the sources have ready, with or without credit, and ends them. */
void flow_drain(struct flow *flow);

/* Takes PARCEL_DATA and PARCEL_CREDIT, and passes over other kinds. */
void flow_take(struct flow *flow, const struct parcel *parcel);

bool flow_sources_ended(const struct flow *flow);
bool flow_sinks_empty(const struct flow *flow);
/* The errno of the first sink that could not be written, or 0. Its bytes are discarded. */
int flow_write_error(const struct flow *flow);
struct flow_mark flow_mark(const struct flow *flow);
bool flow_has_reached(const struct flow *flow, const struct flow_mark *mark);
