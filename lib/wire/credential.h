/* Who is at the other end of a connection. The MUNGE calls block, and use the munged at
 * $PBS_MUNGE_SOCKET if that is set. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#include "lib/wire/protocol.h"

#define ANY_UID ((uid_t)-1)

/* What one side of a handshake vouches for. */
struct claim claim_of(enum speaker who, const struct hello *greeting,
                      const struct challenge *answer);
/* A credential that binds our uid to the claim, and that only `reader` can open. */
char *credential_make(const struct claim *vouched, uid_t reader, GError **error);
/* The uid that made a credential, provided that it was made for exactly this claim. */
bool credential_check(const char *credential, const struct claim *vouched, uid_t *uid,
                      GError **error);
/* The uid at the other end of a UNIX socket. */
bool credential_of_peer(int socket, uid_t *uid, GError **error);
