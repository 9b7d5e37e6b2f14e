/* credential-probe: shakes hands with the default server over TCP, with a true credential and with
 * several false ones, and prints what comes of each. */
#include <stdio.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/client/session.h"
#include "lib/wire/credential.h"
#include "lib/wire/message.h"
#include "lib/wire/tcp.h"

#define PATIENCE_S 60

/* A connection whose hello has been answered. */
struct opening {
    struct session *session;
    struct hello greeting;
    struct challenge answer;
};

static bool call(struct session *session, enum message_type type, const void *arguments,
                 void *result, GError **error)
{
    g_autoptr(GBytes) payload = message_encode(type, NULL, arguments, NULL);

    return session_call(session, type, payload, PATIENCE_S, NULL, result, error);
}

static struct opening open_connection(void)
{
    struct opening opening = {g_new0(struct session, 1),
                              {PROTOCOL_MAGIC, PROTOCOL_OLDEST, PROTOCOL_NEWEST, PEER_CLIENT}};
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;
    struct key_pair keys;

    key_pair_make(&keys);
    memcpy(opening.greeting.key, keys.public, KEY_SIZE);
    if (!tcp_split(g_getenv("PBS_DEFAULT"), &host, &port, NULL)
        || (opening.session->socket = tcp_dial(host, port, PATIENCE_S, NULL)) < 0
        || !call(opening.session, MSG_HELLO, &opening.greeting, &opening.answer, NULL)
        || !channel_seal(&opening.session->channel, SPEAKER_CALLER, &keys, opening.answer.key))
        g_error("the server does not answer a hello");
    return opening;
}

static char *vouch(const struct opening *opening, enum peer_kind kind)
{
    struct claim ours = claim_of(SPEAKER_CALLER, &opening->greeting, &opening->answer);

    ours.greeting.kind = kind;
    return credential_make(&ours, ANY_UID, NULL);
}

static void prove(const char *label, struct opening opening, const char *credential)
{
    g_auto(welcome) greeted = {0};
    g_autoptr(GError) error = NULL;

    if (call(opening.session, MSG_PROOF, &(struct proof){(char *)credential}, &greeted, &error))
        printf("%s: let in\n", label);
    else
        printf("%s: %d %s\n", label, error->code, error_hint(error) ?: error->message);
    challenge_clear(&opening.answer);
    session_close(opening.session);
}

int main(void)
{
    struct opening opening = open_connection();
    g_autofree char *used = vouch(&opening, PEER_CLIENT);
    g_autofree char *unused = vouch(&opening, PEER_CLIENT);

    prove("true", opening, used);
    prove("replayed", open_connection(), used);
    prove("stolen before use", open_connection(), unused);
    prove("empty", open_connection(), "");
    opening = open_connection();
    prove("reflected", opening, opening.answer.credential);
    opening = open_connection();

    g_autofree char *as_node = vouch(&opening, PEER_NODE);

    prove("for another role", opening, as_node);
    opening = open_connection();

    g_autofree char *changed = vouch(&opening, PEER_CLIENT);
    char *middle = changed + strlen(changed) / 2;

    *middle = *middle == 'A' ? 'B' : 'A';
    prove("changed", opening, changed);
    return EXIT_SUCCESS;
}
