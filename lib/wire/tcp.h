/* What both ends of a TCP connection share. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SERVER_PORT 15001

/* Splits HOST, HOST:PORT, or [IPV6]:PORT. The port is SERVER_PORT where none is given. */
bool tcp_split(const char *text, char **host, char **port, GError **error);
/* Makes a socket send at once, and notice a peer that has vanished. */
void tcp_tune(int socket);
