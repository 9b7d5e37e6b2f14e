/* The server's side of the handshake. Its two steps may block, so they run on a worker, and touch
 * nothing but the handshake. */
#pragma once

#include <sys/socket.h>

#include "lib/wire/channel.h"
#include "server/config/access.h"

struct handshake {
    struct sockaddr_storage address;
    struct caller caller; /* complete after the second step */
    struct hello greeting;
    struct challenge answer;
    struct proof response;
    struct channel channel; /* for frames after the answer */
    GError *error;
};

/* NULL if the socket has already failed. */
struct handshake *handshake_new(int socket, peer_id peer);
void handshake_free(struct handshake *handshake);

static inline bool handshake_is_over_tcp(const struct handshake *handshake)
{
    return handshake->address.ss_family != AF_UNIX;
}

/* Turns the greeting into the answer. Over a UNIX socket it does not block. */
void handshake_answer(struct handshake *handshake);
/* Turns the response into the caller. */
void handshake_identify(struct handshake *handshake);
