/* All tasks of a sister share one pipe for each of the job's streams, as they would share its file.
 * The conduit to the first node is opened only when one of them writes. */
#include <sys/ioctl.h>

#include "lib/base/files.h"
#include "mom/job/rights.h"
#include "mom/tasks/services.h"

struct forwarder {
    struct services *services;
    int pipes[STREAM_COUNT];
    struct event *first_writes[STREAM_COUNT];
    struct flow *flow;
    struct flow_mark final;
};

static void on_progress(void *context)
{
    tasks_note_progress(((struct forwarder *)context)->services);
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    const struct forwarder *forwarder = context;

    flow_take(forwarder->flow, parcel);
}

/* The first node is gone. An epilogue that still writes must not die of that. */
static void on_end(void *context)
{
    flow_discard(((struct forwarder *)context)->flow);
}

static void connect_to_first_node(struct forwarder *forwarder)
{
    static const struct conduit_handlers handlers = {on_parcel, on_end};
    const struct services *services = forwarder->services;
    g_auto(Attrs) details = {0};

    attrs_set(&details, OPEN_PURPOSE, PURPOSE_OUTPUT);

    struct conduit *conduit =
        conduit_open(exchange_board(services->exchange), (struct place){0, 0},
                     &(struct parcel){PARCEL_OPEN, .details = details}, &handlers, forwarder, NULL);

    forwarder->flow = flow_new(services->loop, conduit, on_progress, forwarder);
    for (int which = 0; which < STREAM_COUNT; which++) {
        g_clear_pointer(&forwarder->first_writes[which], event_free);
        flow_add_source(forwarder->flow, stream_channel(which), fd_steal(&forwarder->pipes[which]));
    }
}

static void on_first_write(evutil_socket_t pipe, short what, void *forwarder)
{
    connect_to_first_node(forwarder);
}

struct forwarder *forwarder_open(struct services *services, GError **error)
{
    struct forwarder *forwarder =
        g_memdup2(&(struct forwarder){services, {-1, -1}}, sizeof *forwarder);

    for (int which = 0; which < STREAM_COUNT; which++) {
        int ends[2];

        if (services->streams[which].way == STREAM_JOINED)
            continue;
        if (!job_make_pipe(services->job, ends, 0, error)) {
            forwarder_free(forwarder);
            return NULL;
        }
        forwarder->pipes[which] = ends[0];
        services->streams[which].file = ends[1];
        forwarder->first_writes[which] =
            event_new(services->loop, ends[0], EV_READ, on_first_write, forwarder);
        event_add(forwarder->first_writes[which], NULL);
    }
    return forwarder;
}

void forwarder_free(struct forwarder *forwarder)
{
    for (int which = 0; which < STREAM_COUNT; which++) {
        g_clear_pointer(&forwarder->first_writes[which], event_free);
        fd_close(forwarder->pipes[which]);
    }
    g_clear_pointer(&forwarder->flow, flow_free);
    g_free(forwarder);
}

struct flow_mark forwarder_mark(struct forwarder *forwarder)
{
    for (int which = 0; which < STREAM_COUNT && !forwarder->flow; which++) {
        int unread = 0;

        if (ioctl(forwarder->pipes[which], FIONREAD, &unread) == 0 && unread)
            connect_to_first_node(forwarder);
    }
    return forwarder->flow ? flow_mark(forwarder->flow) : (struct flow_mark){0};
}

bool forwarder_has_reached(const struct forwarder *forwarder, const struct flow_mark *mark)
{
    return !forwarder->flow || flow_has_reached(forwarder->flow, mark);
}

void forwarder_finish(struct forwarder *forwarder)
{
    forwarder->final = forwarder_mark(forwarder);
}

bool forwarder_is_idle(const struct forwarder *forwarder)
{
    return forwarder_has_reached(forwarder, &forwarder->final);
}
