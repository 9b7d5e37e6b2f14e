/* The sockets that the server listens on. */
#pragma once

#include "server/net/peers.h"

/* The UNIX socket in the PBS home. Anybody may connect: the kernel says who they are. */
bool listen_in_home(struct peers *peers, const char *home, GError **error);
/* `where` is PORT for every address of this host, or HOST:PORT. */
bool listen_on_tcp(struct peers *peers, const char *where, GError **error);
