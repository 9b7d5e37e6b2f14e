/* Where documents are made, on threads beside the loop, since each may wait for the server. Those
 * who ask for the same one before anything has changed share the work. */
#pragma once

#include "clients/web/reply.h"
#include "clients/web/view.h"

struct desk;

/* Has a document, or else text. */
struct maker {
    json_t *(*document)(const struct view *view, GError **error);
    char *(*text)(const struct view *view);
    const char *text_type;
};

/* `server` is as for client_new(). */
struct desk *desk_new(struct event_base *loop, struct feed *feed, const char *server,
                      GError **error);
/* Answers the request, sooner or later. `name` and the parameters are for its view. */
void desk_serve(struct desk *desk, struct evhttp_request *request, const struct maker *maker,
                const char *name, const struct attrs *parameters);
