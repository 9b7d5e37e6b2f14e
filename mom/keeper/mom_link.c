/* The keeper's link to whichever mom is running. */
#include <sys/socket.h>

#include "mom/keeper/keeper.h"

void keeper_tell_mom(struct keeper *keeper, enum message_type type, const struct attrs *details)
{
    if (keeper->mom && details->size)
        link_send_message(keeper->mom, type, 0,
                          &(struct run_note){keeper->job.spooled.order.run, *details});
}

void keeper_run_loop(struct keeper *keeper, order_handler *on_order, void *context)
{
    keeper->on_order = on_order;
    keeper->context = context;
    event_base_dispatch(keeper->loop);
    keeper->on_order = NULL;
    keeper->context = NULL;
}

static void on_frame(void *context, const struct frame *frame)
{
    struct keeper *keeper = context;
    struct reader payload = frame->payload;
    g_auto(run_note) order = {0};

    if (keeper->on_order && codec_read(&payload, CODEC(run_note), &order))
        keeper->on_order(keeper->context, frame->type, &order.details);
}

static void on_close(void *context, const char *why)
{
    g_clear_pointer(&((struct keeper *)context)->mom, link_free);
}

static void on_connection(evutil_socket_t listener, short what, void *context)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    struct keeper *keeper = context;
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

    if (socket < 0)
        return;
    g_clear_pointer(&keeper->mom, link_free);
    keeper->mom = link_new(keeper->loop, socket, &handlers, keeper);
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
}

struct event *keeper_listen(struct keeper *keeper)
{
    struct event *event =
        event_new(keeper->loop, KEEPER_LISTENER, EV_READ | EV_PERSIST, on_connection, keeper);

    event_add(event, NULL);
    return event;
}
