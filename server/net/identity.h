/* Finding out who a peer is. All of it may block, and is safe on any thread. */
#pragma once

#include <sys/socket.h>

#include "server/config/access.h"

/* Fills in the caller's user and groups from its uid. */
bool identity_look_up_user(struct caller *caller, GError **error);
/* Fills in what of a caller needs no look-up. It does not block. */
void identity_take_what_is_known(struct caller *caller, const struct sockaddr_storage *address);
/* Whether a connection comes from this host. It does not block. */
bool identity_is_local(int socket, const struct sockaddr_storage *address);
/* The address in digits. It does not block. */
char *identity_address_text(const struct sockaddr_storage *address);
/* The name of an address, if looking that name up gives the address back; else its digits. */
char *identity_host_name(const struct sockaddr_storage *address);
