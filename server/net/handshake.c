#include "server/net/handshake.h"

#include <sodium.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/wire/credential.h"
#include "lib/wire/tcp.h"
#include "server/net/identity.h"

struct handshake *handshake_new(int socket, peer_id peer)
{
    struct handshake handshake = {.caller = {.peer = peer, .uid = ANY_UID}};

    if (getpeername(socket, (struct sockaddr *)&handshake.address,
                    &(socklen_t){sizeof handshake.address})
        < 0)
        return NULL;
    if (handshake_is_over_tcp(&handshake))
        tcp_tune(socket);
    else if (!credential_of_peer(socket, &handshake.caller.uid, NULL))
        return NULL;
    handshake.caller.local = identity_is_local(socket, &handshake.address);
    return g_memdup2(&handshake, sizeof handshake);
}

void handshake_free(struct handshake *handshake)
{
    caller_clear(&handshake->caller);
    g_free(handshake->answer.credential);
    g_free(handshake->response.credential);
    g_clear_error(&handshake->error);
    sodium_memzero(&handshake->channel, sizeof handshake->channel);
    g_free(handshake);
}

static bool agree_on_version(struct handshake *handshake)
{
    const struct hello *greeting = &handshake->greeting;

    if (greeting->magic != PROTOCOL_MAGIC
        || (greeting->kind != PEER_CLIENT && greeting->kind != PEER_NODE))
        return refuse(&handshake->error, PBSE_PROTOCOL,
                      "That is not the greeting of a Capstan program");
    handshake->caller.kind = greeting->kind;
    handshake->answer.agreed_version = MIN(greeting->newest_version, PROTOCOL_NEWEST);
    return handshake->answer.agreed_version >= MAX(greeting->oldest_version, PROTOCOL_OLDEST)
        || refuse(&handshake->error, PBSE_PROTOCOL,
                  "The server speaks protocol versions %d to %d, and the caller %u to %u. Upgrade "
                  "the older one",
                  PROTOCOL_OLDEST, PROTOCOL_NEWEST, greeting->oldest_version,
                  greeting->newest_version);
}

void handshake_answer(struct handshake *handshake)
{
    struct key_pair keys;

    if (!agree_on_version(handshake))
        return;
    if (!handshake_is_over_tcp(handshake)) {
        handshake->answer.credential = g_strdup("");
        return;
    }
    key_pair_make(&keys);
    memcpy(handshake->answer.key, keys.public, KEY_SIZE);
    if (!channel_seal(&handshake->channel, SPEAKER_SERVER, &keys, handshake->greeting.key)) {
        refuse(&handshake->error, PBSE_BADCRED, "The caller's key is not usable");
        return;
    }

    struct claim ours = claim_of(SPEAKER_SERVER, &handshake->greeting, &handshake->answer);

    handshake->answer.credential = credential_make(&ours, ANY_UID, &handshake->error);
    handshake->munge_has_failed = handshake->error != NULL;
}

void handshake_check_proof(struct handshake *handshake)
{
    struct claim theirs = claim_of(SPEAKER_CALLER, &handshake->greeting, &handshake->answer);

    if (handshake_is_over_tcp(handshake))
        credential_check(handshake->response.credential, &theirs, &handshake->caller.uid,
                         &handshake->error);
}
