#include "clients/web/events.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>

#include "clients/web/reply.h"
#include "lib/base/error.h"
#include "lib/base/events.h"

#define MOST_STREAMS 256
#define GLANCE_MS 100
#define LEAST_GAP_MS 1000
/* So that what only drifts is shown anew too, and a reader that has vanished is noticed. */
#define LONGEST_GAP_MS 15000
#define MOST_UNREAD_BYTES 4096
#define WRITE_PATIENCE_S 60

struct events {
    const struct feed *feed;
    struct event *glance; /* at the feed's version, while there is a stream */
    GHashTable *streams;  /* each connection's request */
    guint told_version;
    gint64 told_ms;
};

static void tell(void *connection, void *request, void *context)
{
    static const char *const states[] = {
        [CHANGES_AWAY] = "away", [CHANGES_LISTING] = "listing", [CHANGES_CURRENT] = "current"};
    const struct events *events = context;

    if (evbuffer_get_length(bufferevent_get_output(evhttp_connection_get_bufferevent(connection)))
        > MOST_UNREAD_BYTES)
        return;

    struct evbuffer *text = evbuffer_new();

    evbuffer_add_printf(text, "retry: %d\nevent: change\ndata: {\"state\":\"%s\"}\n\n",
                        LEAST_GAP_MS, states[feed_state(events->feed)]);
    evhttp_send_reply_chunk(request, text);
    evbuffer_free(text);
}

static void on_glance(evutil_socket_t unused, short what, void *context)
{
    struct events *events = context;
    guint version = feed_version(events->feed);
    gint64 now_ms = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;

    if (now_ms - events->told_ms
        >= (version == events->told_version ? LONGEST_GAP_MS : LEAST_GAP_MS)) {
        events->told_version = version;
        events->told_ms = now_ms;
        g_hash_table_foreach(events->streams, tell, events);
    }
    if (g_hash_table_size(events->streams))
        timer_start(events->glance, GLANCE_MS);
}

/* evhttp leaves an unfinished request to its handler, once it has parted it from the connection. */
static void on_close(struct evhttp_connection *connection, void *context)
{
    struct events *events = context;
    struct evhttp_request *request = g_hash_table_lookup(events->streams, connection);

    g_hash_table_remove(events->streams, connection);
    if (!evhttp_request_get_connection(request))
        evhttp_request_free(request);
}

struct events *events_new(struct event_base *loop, const struct feed *feed)
{
    struct events *events = g_new(struct events, 1);

    *events =
        (struct events){feed, evtimer_new(loop, on_glance, events), g_hash_table_new(NULL, NULL)};
    return events;
}

void events_subscribe(struct events *events, struct evhttp_request *request)
{
    struct evhttp_connection *connection = evhttp_request_get_connection(request);
    g_autoptr(GError) error = NULL;

    if (g_hash_table_size(events->streams) >= MOST_STREAMS) {
        fail(&error, PBSE_RESCUNAV, "pbs_web keeps %d streams of events at once", MOST_STREAMS);
        reply_refuse(request, 0, error);
        return;
    }
    reply_add_headers(request, "text/event-stream");
    if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD) {
        evhttp_send_reply(request, HTTP_OK, NULL, NULL);
        return;
    }
    if (!g_hash_table_size(events->streams)) {
        events->told_version = feed_version(events->feed);
        events->told_ms = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
        timer_start(events->glance, GLANCE_MS);
    }
    g_hash_table_insert(events->streams, connection, request);
    evhttp_connection_set_closecb(connection, on_close, events);
    bufferevent_set_timeouts(evhttp_connection_get_bufferevent(connection), NULL,
                             &(struct timeval){WRITE_PATIENCE_S});
    evhttp_send_reply_start(request, HTTP_OK, NULL);
    tell(connection, request, events);
}
