#include "lib/wire/tcp.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/units.h"
#include "lib/wire/blocking.h"

bool tcp_split(const char *text, char **host, char **port, GError **error)
{
    bool bracketed = *text == '[';
    const char *start = text + bracketed;
    const char *end = strchrnul(start, bracketed ? ']' : ':');
    const char *rest = end + (bracketed && *end);
    int64_t number = SERVER_PORT;

    if (end == start || (bracketed && !*end)
        || (*rest && (*rest != ':' || !parse_integer(rest + 1, 1, 65535, &number))))
        return fail(error, PBSE_BADHOST, "'%s' is not HOST or HOST:PORT", text);
    *host = g_strndup(start, (gsize)(end - start));
    *port = g_strdup_printf("%d", (int)number);
    return true;
}

void socket_set_patience(int socket, int seconds)
{
    struct timeval patience = {.tv_sec = seconds};

    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

static int dial_one(const struct addrinfo *place, int patience_s)
{
    g_auto(Fd) peer = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (peer < 0)
        return -1;
    socket_set_patience(peer, patience_s);
    tcp_tune(peer);
    return connect(peer, place->ai_addr, place->ai_addrlen) == 0 ? fd_steal(&peer) : -1;
}

int tcp_dial(const char *host, const char *port, int patience_s, GError **error)
{
    struct addrinfo *places;
    int code = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    int peer = -1;

    if (code != 0) {
        fail(error, PBSE_NOSERVER, "%s", gai_strerror(code));
        return -1;
    }
    for (const struct addrinfo *place = places; place && peer < 0; place = place->ai_next)
        peer = dial_one(place, patience_s);
    if (peer < 0)
        fail_unreachable(error);
    freeaddrinfo(places);
    return peer;
}

void tcp_tune(int socket)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){60}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &(int){10}, sizeof(int));
}
