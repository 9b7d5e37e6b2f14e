/* The HTTP server's socket, and the bounds on what one connection can make it hold. */
#pragma once

#include <event2/http.h>
#include <glib.h>
#include <stdbool.h>

struct listener {
    struct evhttp *http;
    char *host; /* as it was given */
    char *url;
    bool is_loopback;
};

/* `where` is ADDRESS:PORT or [IPV6]:PORT. Port 0 is any that is free. */
bool listener_open(struct listener *listener, struct event_base *loop, const char *where,
                   GError **error);
