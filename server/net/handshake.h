/* The server's side of the handshake. Over TCP its two steps may block, so they run on a worker,
 * and touch nothing but the handshake. */
#pragma once

#include <sys/socket.h>

#include "lib/wire/channel.h"
#include "server/config/access.h"

struct handshake {
    struct sockaddr_storage address;
    struct caller caller; /* has its uid after the second step */
    struct hello greeting;
    struct challenge answer;
    struct proof response;
    struct channel channel; /* for frames after the answer */
    GError *error;
    bool munge_has_failed; /* and would for any caller */
};

/* NULL if the socket has already failed. */
struct handshake *handshake_new(int socket, peer_id peer);
void handshake_free(struct handshake *handshake);

static inline bool handshake_is_over_tcp(const struct handshake *handshake)
{
    return handshake->address.ss_family != AF_UNIX;
}

/* Turns the greeting into the answer. */
void handshake_answer(struct handshake *handshake);
/* Turns the response into the caller's uid. */
void handshake_check_proof(struct handshake *handshake);
