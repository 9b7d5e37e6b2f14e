#include "clients/web/listener.h"

#include <errno.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/log.h"
#include "lib/base/units.h"

#define LONGEST_HEAD_BYTES 16384
#define PATIENCE_S 30
#define ANY_METHOD G_MAXUINT16

static bool split(const char *where, char **host, const char **port, GError **error)
{
    const char *colon = strrchr(where, ':');
    size_t length = colon ? (size_t)(colon - where) : 0;
    bool is_bracketed = length > 2 && *where == '[' && colon[-1] == ']';
    int64_t number;

    if (!length || !parse_integer(colon + 1, 0, G_MAXUINT16, &number)
        || (!is_bracketed && memchr(where, ':', length)))
        return fail(error, PBSE_BADHOST,
                    "--listen takes ADDRESS:PORT, such as 127.0.0.1:15080 or [::1]:15080, not '%s'",
                    where);
    *host = is_bracketed ? g_strndup(where + 1, length - 2) : g_strndup(where, length);
    *port = colon + 1;
    return true;
}

/* evhttp stops reading while it answers, but not the socket beneath it. */
static struct bufferevent *bounded_buffer(struct event_base *loop, void *unused)
{
    struct bufferevent *buffer = bufferevent_socket_new(loop, -1, 0);

    bufferevent_setwatermark(buffer, EV_READ, 0, 2 * LONGEST_HEAD_BYTES);
    return buffer;
}

static void accept_again(evutil_socket_t unused, short what, void *door)
{
    evconnlistener_enable(door);
}

/* Out of descriptors, it would be called again at once. */
static void on_accept_failure(struct evconnlistener *door, void *unused)
{
    log_line("cannot accept a connection, and takes none for a second: %s", g_strerror(errno));
    evconnlistener_disable(door);
    event_base_once(evconnlistener_get_base(door), -1, EV_TIMEOUT, accept_again, door,
                    &(struct timeval){1});
}

static struct evconnlistener *bind_to(struct event_base *loop, const char *host, const char *port,
                                      const char *where, GError **error)
{
    struct addrinfo *places;
    int code = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);

    if (code != 0) {
        fail(error, PBSE_BADHOST, "cannot listen on %s: %s", where, gai_strerror(code));
        return NULL;
    }

    struct evconnlistener *door = evconnlistener_new_bind(
        loop, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
        SOMAXCONN, places->ai_addr, (int)places->ai_addrlen);

    if (!door) {
        fail_errno(error, "cannot listen on %s", where);
        explain(error, "Choose another address or port with --listen");
    }
    freeaddrinfo(places);
    return door;
}

static void describe_socket(struct listener *listener, int socket)
{
    struct sockaddr_storage own = {0};
    socklen_t size = sizeof own;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";

    getsockname(socket, (struct sockaddr *)&own, &size);
    getnameinfo((struct sockaddr *)&own, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    listener->url = own.ss_family == AF_INET6 ? g_strdup_printf("http://[%s]:%s/", host, port)
                                              : g_strdup_printf("http://%s:%s/", host, port);
    listener->is_loopback = g_str_has_prefix(host, "127.") || g_str_equal(host, "::1");
}

bool listener_open(struct listener *listener, struct event_base *loop, const char *where,
                   GError **error)
{
    const char *port;
    struct evconnlistener *door = split(where, &listener->host, &port, error)
                                    ? bind_to(loop, listener->host, port, where, error)
                                    : NULL;

    if (!door)
        return false;
    listener->http = evhttp_new(loop);
    evhttp_set_allowed_methods(listener->http, ANY_METHOD);
    evhttp_set_max_headers_size(listener->http, LONGEST_HEAD_BYTES);
    evhttp_set_max_body_size(listener->http, LONGEST_HEAD_BYTES);
    evhttp_set_timeout(listener->http, PATIENCE_S);
    evhttp_set_bevcb(listener->http, bounded_buffer, NULL);
    evhttp_bind_listener(listener->http, door);
    evconnlistener_set_error_cb(door, on_accept_failure);
    describe_socket(listener, evconnlistener_get_fd(door));
    return true;
}
