/* A framed connection on an event loop. */
#pragma once

#include <event2/event.h>

#include "lib/base/turn.h"
#include "lib/wire/channel.h"

struct link;

/* A handler may free its link. */
struct link_handlers {
    void (*on_frame)(void *context, const struct frame *frame);
    void (*on_close)(void *context, const char *why);
    /* May be NULL. It is asked, with the size of a frame, before each try to read or deliver that.
     * If it says no, the link stands still until link_resume(). */
    bool (*may_take)(void *context, size_t size);
};

/* Takes over the socket. */
struct link *link_new(struct event_base *loop, int socket, const struct link_handlers *handlers,
                      void *context);
void link_free(struct link *link);

void link_set_handlers(struct link *link, const struct link_handlers *handlers, void *context);
void link_set_channel(struct link *link, const struct channel *channel);
void link_set_frame_limit(struct link *link, size_t limit);
/* Counts its events against the turns of its loop. */
void link_set_turn(struct link *link, struct turn *turn);
/* Closes the link if nothing arrives for so long. 0 is never. */
void link_set_patience(struct link *link, int64_t patience_ms);
/* While a link is paused it delivers no frames, and so holds its peer back. */
void link_pause(struct link *link, bool paused);
/* Goes on, and delivers what has arrived before it returns. It is not for the link's handlers. */
void link_resume(struct link *link);
/* Whether to pause by itself while the peer is not reading what it is sent. Only one end may. */
void link_throttle(struct link *link, bool throttled);

void link_send(struct link *link, uint32_t type, uint32_t id, GBytes *payload);
/* Encodes and sends a message that has no token, and whose arguments are within their bounds. */
void link_send_message(struct link *link, enum message_type type, uint32_t id,
                       const void *arguments);
/* Passes on a relay packet, unless the peer is far behind. Then it is dropped, for its sender to
 * repeat: that is what bounds the memory of all who only forward. */
void link_send_packet(struct link *link, struct reader payload);
size_t link_unsent(const struct link *link);
/* Keeps that figure added to a total, for as long as the link lasts. */
void link_count_unsent(struct link *link, size_t *total);
/* Writes what it can at once, instead of when the loop comes to it. */
void link_flush(struct link *link);
/* Tells the peer why the link is about to be closed. `id` is 0 unless that answers a request. */
void link_send_parting(struct link *link, uint32_t id, const GError *error);
