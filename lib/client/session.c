#include "lib/client/session.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/wire/blocking.h"
#include "lib/wire/credential.h"
#include "lib/wire/message.h"
#include "lib/wire/tcp.h"

#define CONNECT_PATIENCE_S 10
#define HANDSHAKE_PATIENCE_S 20

static int dial_socket(const char *path, GError **error)
{
    int peer = unix_connect(path);

    if (peer < 0)
        fail_unreachable(error);
    return peer;
}

static int dial_host(const char *text, GError **error)
{
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;

    return tcp_split(text, &host, &port, error) ? tcp_dial(host, port, CONNECT_PATIENCE_S, error)
                                                : -1;
}

bool session_call(struct session *session, enum message_type type, GBytes *payload, int patience_s,
                  GPtrArray *warnings, void *result, GError **error)
{
    size_t limit = session->server ? FRAME_LIMIT : FRAME_LIMIT_HANDSHAKE;

    socket_set_patience(session->socket, patience_s);
    if (!frame_send(session->socket, &session->channel, type, ++session->last_id, payload, error))
        return false;
    for (;;) {
        struct frame frame;
        g_autofree uint8_t *bytes =
            frame_receive(session->socket, &session->channel, limit, &frame, error);

        if (!bytes)
            return false;
        if (frame.type == MSG_REPLY && frame.id == session->last_id)
            return reply_decode(type, frame.payload, warnings, result, error);
    }
}

static bool exchange(struct session *session, enum message_type type, const void *arguments,
                     void *result, GError **error)
{
    g_autoptr(GBytes) payload = message_encode(type, NULL, arguments, error);

    return payload
        && session_call(session, type, payload, HANDSHAKE_PATIENCE_S, NULL, result, error);
}

static bool trust_server(const struct address *address, uid_t uid, GError **error)
{
    if (address->has_uid ? uid == address->uid : uid == 0 || uid == geteuid())
        return true;
    fail(error, PBSE_BADCRED, "the server at %s runs as uid %u, which is not the one expected",
         address->text, uid);
    return explain(
        error,
        "If that is right, put %u in PBS_SERVER_USER, or in the file server_user in the PBS home",
        uid);
}

/* A client takes a socket's path as its proof, since that is what its user named. A mom runs what
 * the server sends it as anybody, and so checks whose socket it is. */
static bool check_socket(const struct session *session, const struct address *address,
                         enum peer_kind kind, GError **error)
{
    uid_t uid;

    return (kind == PEER_CLIENT && !address->has_uid)
        || (credential_of_peer(session->socket, &uid, error) && trust_server(address, uid, error));
}

/* The server proves itself first, so that no credential of ours reaches a stranger. */
static char *answer_challenge(const struct address *address, const struct hello *greeting,
                              const struct challenge *answer, GError **error)
{
    struct claim theirs = claim_of(SPEAKER_SERVER, greeting, answer);
    struct claim ours = claim_of(SPEAKER_CALLER, greeting, answer);
    uid_t uid;

    if (!credential_check(answer->credential, &theirs, &uid, error)
        || !trust_server(address, uid, error))
        return NULL;
    return credential_make(&ours, uid, error);
}

static bool shake_hands(struct session *session, const struct address *address, enum peer_kind kind,
                        GError **error)
{
    struct hello greeting = {PROTOCOL_MAGIC, PROTOCOL_OLDEST, PROTOCOL_NEWEST, kind};
    struct key_pair keys = {0};
    g_auto(challenge) answer = {0};
    g_auto(welcome) greeted = {0};
    g_autofree char *credential = NULL;
    bool remote = !address_is_socket(address);

    if (remote)
        key_pair_make(&keys);
    else if (!check_socket(session, address, kind, error))
        return false;
    memcpy(greeting.key, keys.public, KEY_SIZE);
    if (!exchange(session, MSG_HELLO, &greeting, &answer, error))
        return false;
    if (answer.agreed_version < PROTOCOL_OLDEST || answer.agreed_version > PROTOCOL_NEWEST)
        return refuse(error, PBSE_PROTOCOL, "The server chose version %u, which was not offered",
                      answer.agreed_version);
    if (remote && !(credential = answer_challenge(address, &greeting, &answer, error)))
        return false;
    if (remote && !channel_seal(&session->channel, SPEAKER_CALLER, &keys, answer.key))
        return refuse(error, PBSE_BADCRED, "The server's key is not usable");
    if (!exchange(session, MSG_PROOF, &(struct proof){credential ?: ""}, &greeted, error))
        return false;
    session->server = g_strdup(greeted.server);
    return true;
}

struct session *session_open(const struct address *address, enum peer_kind kind, GError **error)
{
    g_autoptr(Session) session = g_new0(struct session, 1);

    session->socket = (address_is_socket(address) ? dial_socket : dial_host)(address->text, error);
    if (session->socket < 0 || !shake_hands(session, address, kind, error))
        return NULL;
    return g_steal_pointer(&session);
}

void session_close(struct session *session)
{
    fd_close(session->socket);
    g_free(session->server);
    g_free(session);
}
