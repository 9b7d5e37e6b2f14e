#include "lib/wire/tcp.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/base/error.h"
#include "lib/base/units.h"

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

void tcp_tune(int socket)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){60}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &(int){10}, sizeof(int));
}
