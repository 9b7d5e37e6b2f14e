/* One blocking connection to the server, with the caller's side of the handshake.
 *
 * PBSE_NOSERVER always means that the server could not be reached or that the connection was lost,
 * so trying again may help. Any other error is an answer. Nothing here raises SIGPIPE. */
#pragma once

#include "lib/client/address.h"
#include "lib/wire/channel.h"

struct session {
    int socket;
    struct channel channel;
    uint32_t last_id;
    char *server; /* its name, as in job ids */
};

/* Connects to whichever endpoint answers, checks who the server is, and proves who we are. */
struct session *session_open(const struct address *address, enum peer_kind kind, GError **error);
/* Sends a request and waits for its reply, for `patience_s` or with 0 for ever. */
bool session_call(struct session *session, enum message_type type, GBytes *payload, int patience_s,
                  GPtrArray *warnings, void *result, GError **error);
/* Its two halves. Only the reply to the latest request can be awaited. */
bool session_ask(struct session *session, enum message_type type, GBytes *payload, int patience_s,
                 GError **error);
bool session_await(struct session *session, enum message_type type, GPtrArray *warnings,
                   void *result, GError **error);
void session_close(struct session *session);

typedef struct session Session;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_close)
