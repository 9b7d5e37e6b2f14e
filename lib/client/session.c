#include "lib/client/session.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/wire/blocking.h"
#include "lib/wire/credential.h"
#include "lib/wire/message.h"
#include "lib/wire/tcp.h"

/* With a standby to turn to, a connection ends this long after its host was last heard from. */
#define SILENCE_MS 4000
#define PROBE_AFTER_S 2

struct patience {
    int connect_s;
    int handshake_s;
};

static const struct patience full_patience = {10, 20};
/* For each of a list at first, so that a dead host does not stand in the way of the next. */
static const struct patience brief_patience = {1, 2};

/* One try at one endpoint. */
struct attempt {
    const struct address *address;
    const struct endpoint *endpoint;
    enum peer_kind kind;
    struct patience patience;
    bool was_slow; /* it took the connection, and then our patience */
};

static int dial_socket(const char *path, GError **error)
{
    int peer = unix_connect(path);

    if (peer < 0)
        fail_unreachable(error);
    return peer;
}

static int dial_host(const char *text, int patience_s, GError **error)
{
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;

    return tcp_split(text, &host, &port, error) ? tcp_dial(host, port, patience_s, error) : -1;
}

bool session_ask(struct session *session, enum message_type type, GBytes *payload, int patience_s,
                 GError **error)
{
    socket_set_patience(session->socket, patience_s);
    if (!frame_send(session->socket, &session->channel, type, ++session->last_id, payload, error)) {
        /* A server that has closed the connection may first have said why. */
        if (recv(session->socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) <= 0)
            return false;
        g_clear_error(error);
    }
    return true;
}

bool session_await(struct session *session, enum message_type type, GPtrArray *warnings,
                   void *result, GError **error)
{
    size_t limit = session->server ? FRAME_LIMIT : FRAME_LIMIT_HANDSHAKE;

    for (;;) {
        struct frame frame;
        g_autofree uint8_t *bytes =
            frame_receive(session->socket, &session->channel, limit, &frame, error);

        if (!bytes)
            return false;
        if (frame.type == MSG_REPLY && (frame.id == session->last_id || !frame.id))
            return reply_decode(type, frame.payload, warnings, result, error);
    }
}

bool session_call(struct session *session, enum message_type type, GBytes *payload, int patience_s,
                  GPtrArray *warnings, void *result, GError **error)
{
    return session_ask(session, type, payload, patience_s, error)
        && session_await(session, type, warnings, result, error);
}

static bool exchange(struct session *session, const struct attempt *attempt, enum message_type type,
                     const void *arguments, void *result, GError **error)
{
    g_autoptr(GBytes) payload = message_encode(type, NULL, arguments, error);

    return payload
        && session_call(session, type, payload, attempt->patience.handshake_s, NULL, result, error);
}

static bool trust_server(const struct attempt *attempt, uid_t uid, GError **error)
{
    const struct address *address = attempt->address;

    if (address->has_uid ? uid == address->uid : uid == 0 || uid == geteuid())
        return true;
    fail(error, PBSE_BADCRED, "the server at %s runs as uid %u, which is not the one expected",
         attempt->endpoint->text, uid);
    return explain(
        error,
        "If that is right, put %u in PBS_SERVER_USER, or in the file server_user in the PBS home",
        uid);
}

/* A client takes a socket's path as its proof, since that is what its user named. A mom runs what
 * the server sends it as anybody, and so checks whose socket it is. */
static bool check_socket(const struct session *session, const struct attempt *attempt,
                         GError **error)
{
    uid_t uid;

    return (attempt->kind == PEER_CLIENT && !attempt->address->has_uid)
        || (credential_of_peer(session->socket, &uid, error) && trust_server(attempt, uid, error));
}

/* The server proves itself first, so that no credential of ours reaches a stranger. */
static char *answer_challenge(const struct attempt *attempt, const struct hello *greeting,
                              const struct challenge *answer, GError **error)
{
    struct claim theirs = claim_of(SPEAKER_SERVER, greeting, answer);
    struct claim ours = claim_of(SPEAKER_CALLER, greeting, answer);
    uid_t uid;

    if (!credential_check(answer->credential, &theirs, &uid, error)
        || !trust_server(attempt, uid, error))
        return NULL;
    return credential_make(&ours, uid, error);
}

static bool shake_hands(struct session *session, const struct attempt *attempt, GError **error)
{
    struct hello greeting = {PROTOCOL_MAGIC, PROTOCOL_OLDEST, PROTOCOL_NEWEST, attempt->kind};
    struct key_pair keys = {0};
    g_auto(challenge) answer = {0};
    g_auto(welcome) greeted = {0};
    g_autofree char *credential = NULL;
    bool remote = !endpoint_is_socket(attempt->endpoint);

    if (remote)
        key_pair_make(&keys);
    else if (!check_socket(session, attempt, error))
        return false;
    memcpy(greeting.key, keys.public, KEY_SIZE);
    if (!exchange(session, attempt, MSG_HELLO, &greeting, &answer, error))
        return false;
    if (answer.agreed_version < PROTOCOL_OLDEST || answer.agreed_version > PROTOCOL_NEWEST)
        return refuse(error, PBSE_PROTOCOL, "The server chose version %u, which was not offered",
                      answer.agreed_version);
    if (remote && !(credential = answer_challenge(attempt, &greeting, &answer, error)))
        return false;
    if (remote && !channel_seal(&session->channel, SPEAKER_CALLER, &keys, answer.key))
        return refuse(error, PBSE_BADCRED, "The server's key is not usable");
    if (!exchange(session, attempt, MSG_PROOF, &(struct proof){credential ?: ""}, &greeted, error))
        return false;
    session->server = g_strdup(greeted.server);
    return true;
}

/* The kernel's probes are answered for a server that is only busy. */
static void watch_closely(int socket)
{
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){PROBE_AFTER_S}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){SILENCE_MS}, sizeof(int));
}

static struct session *open_at(struct attempt *attempt, GError **error)
{
    g_autoptr(Session) session = g_new0(struct session, 1);
    const char *text = attempt->endpoint->text;
    bool remote = !endpoint_is_socket(attempt->endpoint);

    session->socket =
        remote ? dial_host(text, attempt->patience.connect_s, error) : dial_socket(text, error);
    if (session->socket < 0)
        return NULL;
    if (remote && attempt->address->count > 1)
        watch_closely(session->socket);

    gint64 connected_us = g_get_monotonic_time();

    if (shake_hands(session, attempt, error))
        return g_steal_pointer(&session);
    attempt->was_slow = g_get_monotonic_time() - connected_us
                      > (gint64)attempt->patience.handshake_s * G_USEC_PER_SEC / 2;
    return NULL;
}

/* What a server has answered says more than that the others could not be reached. */
static void note_failure(const struct endpoint *endpoint, GError **cause, GString *unreached,
                         GError **answer)
{
    if ((*cause)->code == PBSE_NOSERVER)
        g_string_append_printf(unreached, "%s%s: %s", unreached->len ? "; " : "", endpoint->text,
                               (*cause)->message);
    else if (!*answer)
        *answer = g_steal_pointer(cause);
}

/* It starts with the one that last answered. Any that is there but slow gets a second, longer turn.
 */
static struct session *open_any(const struct address *address, enum peer_kind kind, GError **error)
{
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GString) unreached = g_string_new(NULL);
    g_autoptr(GError) answer = NULL;
    guint first = (guint)g_atomic_int_get(address->latest);

    for (guint i = 0; i < address->count; i++)
        g_array_append_vals(turns, &(guint){(first + i) % address->count}, 1);
    for (guint turn = 0; turn < turns->len; turn++) {
        guint index = g_array_index(turns, guint, turn);
        bool is_first_turn = turn < address->count;
        struct attempt attempt = {address, &address->endpoints[index], kind,
                                  is_first_turn ? brief_patience : full_patience};
        g_autoptr(GError) cause = NULL;
        struct session *session = open_at(&attempt, &cause);

        if (session) {
            g_atomic_int_set(address->latest, (int)index);
            return session;
        }
        if (is_first_turn && attempt.was_slow && cause->code == PBSE_NOSERVER)
            g_array_append_val(turns, index);
        else
            note_failure(attempt.endpoint, &cause, unreached, &answer);
    }
    if (answer)
        g_propagate_error(error, g_steal_pointer(&answer));
    else
        fail(error, PBSE_NOSERVER, "%s", unreached->str);
    return NULL;
}

struct session *session_open(const struct address *address, enum peer_kind kind, GError **error)
{
    return address->count > 1
             ? open_any(address, kind, error)
             : open_at(&(struct attempt){address, address->endpoints, kind, full_patience}, error);
}

void session_close(struct session *session)
{
    fd_close(session->socket);
    g_free(session->server);
    g_free(session);
}
