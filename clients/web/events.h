/* Server-sent events, which tell a page when to fetch again what it shows. They carry no data, so a
 * reader that is slow costs nothing, and misses nothing. */
#pragma once

#include <event2/http.h>

#include "clients/web/feed.h"

struct events;

struct events *events_new(struct event_base *loop, const struct feed *feed);
/* Answers the request with a stream that lasts until its reader goes. */
void events_subscribe(struct events *events, struct evhttp_request *request);
