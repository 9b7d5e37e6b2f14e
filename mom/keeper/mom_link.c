/* The keeper's loop, and its link to whichever mom is running. */
#include <sys/socket.h>

#include "lib/base/events.h"
#include "mom/keeper/keeper.h"

/* The loop may not run again soon, so it is written at once. */
void keeper_tell_mom(struct keeper *keeper, enum message_type type, const struct attrs *details)
{
    if (!keeper->mom || !details->size)
        return;
    link_send_message(keeper->mom, type, 0,
                      &(struct run_note){keeper->job.spooled.order.run, *details});
    link_flush(keeper->mom);
}

void keeper_send_packet(void *context, struct reader packet)
{
    const struct keeper *keeper = context;

    if (keeper->mom)
        link_send_packet(keeper->mom, packet);
}

static void on_patience_over(evutil_socket_t unused, short what, void *over)
{
    *(bool *)over = true;
}

bool keeper_wait(struct keeper *keeper, bool (*done)(const struct keeper *keeper),
                 int64_t patience_ms)
{
    bool over = false;
    g_autoptr(Event) timer = evtimer_new(keeper->loop, on_patience_over, &over);

    if (patience_ms != FOREVER)
        timer_start(timer, patience_ms);
    while (!done(keeper)) {
        if (over)
            return false;
        switcher_mind_priority(keeper->switcher);
        event_base_loop(keeper->loop, EVLOOP_ONCE);
    }
    return true;
}

static void on_frame(void *context, const struct frame *frame)
{
    struct keeper *keeper = context;
    struct reader payload = frame->payload;
    g_auto(run_note) order = {0};

    if (frame->type != MSG_PACKET && codec_read(&payload, CODEC(run_note), &order))
        keeper_take_order(keeper, frame->type, &order.details);
    else if (frame->type == MSG_PACKET && keeper->services.exchange)
        exchange_take(keeper->services.exchange, payload);
}

static void on_close(void *context, const char *why)
{
    struct keeper *keeper = context;

    g_clear_pointer(&keeper->mom, link_free);
    switcher_update(keeper->switcher);
    keeper_check_footing(keeper);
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
    switcher_update(keeper->switcher);
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
}

/* The mom that started the keeper has connected already. */
struct event *keeper_listen(struct keeper *keeper)
{
    struct event *event =
        event_new(keeper->loop, KEEPER_LISTENER, EV_READ | EV_PERSIST, on_connection, keeper);

    event_add(event, NULL);
    on_connection(KEEPER_LISTENER, EV_READ, keeper);
    return event;
}
