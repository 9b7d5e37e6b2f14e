/* Frames, and their protection.
 *
 * A frame is a 32-bit length, then a body: type, id and stream (32 bits each, big-endian) and an
 * XDR payload. Once a channel is sealed, each body is encrypted and authenticated together with
 * its length. Each direction has its own key and counts its frames for nonces, so a frame that is
 * changed, replayed, reordered or reflected does not open. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/wire/codec.h"
#include "lib/wire/protocol.h"

#define FRAME_PREFIX_SIZE 4
#define FRAME_LIMIT (32 << 20)
/* All that a peer can make us hold before it has proved who it is. */
#define FRAME_LIMIT_HANDSHAKE 4096

struct frame {
    uint32_t type;
    uint32_t id;     /* pairs a reply with its request; 0 asks for no reply */
    uint32_t stream; /* 0 in every message of version 1 */
    struct reader payload;
};

/* A zeroed channel is not sealed. */
struct channel {
    bool sealed;
    uint8_t send_key[KEY_SIZE];
    uint8_t receive_key[KEY_SIZE];
    uint64_t sent;
    uint64_t received;
};

/* One side's keys for one connection. */
struct key_pair {
    uint8_t public[KEY_SIZE];
    uint8_t secret[KEY_SIZE];
};

void key_pair_make(struct key_pair *keys);
/* Derives the channel's keys and wipes the secret one. False if the peer's key is unusable. */
bool channel_seal(struct channel *channel, enum speaker side, struct key_pair *own,
                  const void *peer_key);

/* The bytes to send for a message. */
GBytes *channel_pack(struct channel *channel, uint32_t type, uint32_t id, GBytes *payload);
/* The length of the body that follows a prefix. */
size_t frame_body_size(const uint8_t *prefix);
/* Opens a whole frame, prefix included, in place. `frame` then points into it. */
bool channel_unpack(struct channel *channel, uint8_t *bytes, struct frame *frame);
