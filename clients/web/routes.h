/* The one way in: each request's Host, method, path and parameters are checked here. */
#pragma once

#include "clients/web/desk.h"
#include "clients/web/events.h"

struct site {
    struct feed *feed;
    struct desk *desk;
    struct events *events;
    GPtrArray *host_names; /* that a request may name, besides addresses in digits */
};

/* evhttp's callback, for a struct site. */
void routes_serve(struct evhttp_request *request, void *context);
