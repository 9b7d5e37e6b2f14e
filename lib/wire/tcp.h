/* What both ends of a TCP connection share. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SERVER_PORT 15001

/* Splits HOST, HOST:PORT, or [IPV6]:PORT. The port is SERVER_PORT where none is given. */
bool tcp_split(const char *text, char **host, char **port, GError **error);
/* Connects, and blocks meanwhile: for so long at each of the host's addresses. -1 with
 * PBSE_NOSERVER if none answers. */
int tcp_dial(const char *host, const char *port, int patience_s, GError **error);
/* How long a blocking socket waits to send or receive; 0 is for ever. */
void socket_set_patience(int socket, int seconds);
/* Makes a socket send at once, and notice a peer that has vanished. */
void tcp_tune(int socket);
