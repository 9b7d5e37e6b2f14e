/* The server's connections. A peer is handed to the core only after its handshake. */
#pragma once

#include "lib/wire/link.h"
#include "server/config/access.h"
#include "server/report/measures.h"

struct peers;

struct peer_handlers {
    /* Returns how much more memory the open batch holds, or will once it has been committed. */
    size_t (*on_request)(void *context, const struct caller *caller, const struct frame *frame);
    void (*on_packet)(void *context, const struct caller *caller, struct reader packet);
    void (*on_gone)(void *context, peer_id peer);
    bool (*is_administrator)(void *context, const struct caller *caller);
};

struct peers *peers_new(struct turn *turn, const char *server_name,
                        const struct peer_handlers *handlers, void *context);
void peers_free(struct peers *peers);

/* Takes over a listening socket. */
void peers_listen(struct peers *peers, int listener);
/* Gives each user a new share of the loop's time; and with `batch_is_empty`, of the open batch. */
void peers_start_turn(struct peers *peers, bool batch_is_empty);
/* NULL if the peer has gone. */
const struct caller *peers_caller(const struct peers *peers, peer_id id);
/* How much has been sent to a peer, and has yet to leave. */
size_t peers_backlog(const struct peers *peers, peer_id id);

/* Sends a message of a committed batch, if its peer is still there. */
void peers_deliver(struct peers *peers, const struct outgoing *message);
/* Writes what has been delivered, with one call for each peer, until a monotonic time. */
void peers_write_delivered(struct peers *peers, gint64 until_us);
/* Answers a request at once, past any batch. */
void peers_reply_now(struct peers *peers, peer_id id, uint32_t request, GBytes *reply);
/* Writes what it can of all that is unsent, before the server stops. */
void peers_flush(struct peers *peers);
/* Sends a relay packet at once, if its peer is there and keeps up. */
void peers_pass_packet(struct peers *peers, peer_id id, struct reader packet);
void peers_set_patience(struct peers *peers, peer_id id, int64_t patience_ms);
struct connection_counts peers_count(const struct peers *peers);
