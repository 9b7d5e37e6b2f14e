#include "server/net/listen.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/wire/tcp.h"

bool listen_in_home(struct peers *peers, const char *home, GError **error)
{
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, home);
    int listener = folder < 0 ? -1 : unix_listen_at(folder, SERVER_SOCKET, 0666);

    if (listener < 0)
        return fail_errno(error, "cannot listen on %s/%s", home, SERVER_SOCKET);
    peers_listen(peers, listener);
    return true;
}

static int listen_at(const struct addrinfo *place)
{
    g_auto(Fd) listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    if (listener < 0)
        return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (place->ai_family == AF_INET6)
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &(int){1}, sizeof(int));
    return bind(listener, place->ai_addr, place->ai_addrlen) == 0
                && listen(listener, SOMAXCONN) == 0
             ? fd_steal(&listener)
             : -1;
}

/* A host may lack one of the address families, but any other failure counts. */
static bool listen_at_each(struct peers *peers, const struct addrinfo *places)
{
    bool listening = false;

    for (const struct addrinfo *place = places; place; place = place->ai_next) {
        int listener = listen_at(place);

        if (listener < 0 && errno != EAFNOSUPPORT && errno != EADDRNOTAVAIL)
            return false;
        if (listener >= 0)
            peers_listen(peers, listener);
        listening |= listener >= 0;
    }
    return listening;
}

bool listen_on_tcp(struct peers *peers, const char *where, GError **error)
{
    bool everywhere = !where[strspn(where, "0123456789")];
    g_autofree char *full = g_strconcat(everywhere ? "*:" : "", where, NULL);
    g_autofree char *host = NULL;
    g_autofree char *port = NULL;
    struct addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    struct addrinfo *places;

    if (!tcp_split(full, &host, &port, error))
        return false;

    int code = getaddrinfo(everywhere ? NULL : host, port, &hints, &places);

    if (code != 0)
        return fail(error, PBSE_BADHOST, "cannot listen on %s: %s", full, gai_strerror(code));

    bool listening =
        listen_at_each(peers, places) || fail_errno(error, "cannot listen on %s", full);

    freeaddrinfo(places);
    return listening
        || explain(error, "Choose another port with -p, or serve this host alone with --no-tcp");
}
