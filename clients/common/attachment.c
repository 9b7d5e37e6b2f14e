#include "clients/common/attachment.h"

#include <signal.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/client/session.h"
#include "lib/wire/details.h"
#include "lib/wire/link.h"

#define REDIAL_MS 250

struct attachment {
    struct event_base *loop;
    const struct address *address;
    struct job_args request;
    const struct attachment_handlers *handlers;
    void *context;
    struct event *redial;
    struct event *tick;
    struct link *link;
    bool was_let_in;
    bool attached;
    struct switchboard *board; /* while there is a run */
    struct location location;
};

static void send_request(struct attachment *attachment)
{
    attachment->attached = false;
    link_send_message(attachment->link, MSG_ATTACH, 1, &attachment->request);
}

static void leave_run(struct attachment *attachment)
{
    attachment->attached = false;
    if (!attachment->board)
        return;
    switchboard_lose(attachment->board, (struct place){0, 0});
    evtimer_del(attachment->tick);
    g_clear_pointer(&attachment->board, switchboard_free);
    if (attrs_get(&attachment->request.options, OPTION_FROM_RUN))
        attrs_set_number(&attachment->request.options, OPTION_FROM_RUN,
                         attachment->location.run.number + 1);
}

static void transmit(void *context, struct place to, struct reader packet)
{
    const struct attachment *attachment = context;

    if (attachment->attached)
        link_send_packet(attachment->link, packet);
}

static void wake(void *context, int64_t delay_ms)
{
    timer_start(((struct attachment *)context)->tick, delay_ms);
}

static void on_tick(evutil_socket_t unused, short what, void *context)
{
    switchboard_tick(((struct attachment *)context)->board);
}

static void take_reply(struct attachment *attachment, struct reader payload)
{
    static const struct switchboard_handlers handlers = {transmit, wake};
    g_auto(location) location = {0};
    g_autoptr(GError) error = NULL;

    if (!reply_decode(MSG_ATTACH, payload, NULL, &location, &error)) {
        leave_run(attachment);
        attachment->handlers->on_refusal(attachment->context, error);
        return;
    }
    if (attachment->board && run_id_equal(&location.run, &attachment->location.run)) {
        attachment->attached = true;
        switchboard_resume(attachment->board);
        return;
    }
    leave_run(attachment);
    if (attrs_get(&attachment->request.options, OPTION_FROM_RUN))
        attrs_set_number(&attachment->request.options, OPTION_FROM_RUN, location.run.number);
    attachment->attached = true;
    attachment->board = switchboard_new(&location.run, location.own, &handlers, attachment);
    location_clear(&attachment->location);
    attachment->location = location;
    location = (struct location){0};
    attachment->handlers->on_run(attachment->context);
}

static void on_frame(void *context, const struct frame *frame)
{
    struct attachment *attachment = context;

    if (frame->type == MSG_REPLY) {
        take_reply(attachment, frame->payload);
    } else if (frame->type == MSG_PACKET && attachment->board) {
        switchboard_take(attachment->board, frame->payload);
    } else if (frame->type == MSG_DETACHED) {
        leave_run(attachment);
        send_request(attachment);
    }
}

static void on_close(void *context, const char *why)
{
    struct attachment *attachment = context;

    attachment->attached = false;
    g_clear_pointer(&attachment->link, link_free);
    timer_start(attachment->redial, REDIAL_MS);
}

/* Once it has been let in, no failure to get in again is final: MUNGE may be restarting too. */
static void on_redial_due(evutil_socket_t unused, short what, void *context)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    struct attachment *attachment = context;
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_open(attachment->address, PEER_CLIENT, &error);

    if (!session && error->code != PBSE_NOSERVER && !attachment->was_let_in) {
        attachment->handlers->on_refusal(attachment->context, error);
        return;
    }
    if (!session) {
        timer_start(attachment->redial, REDIAL_MS);
        return;
    }
    attachment->was_let_in = true;
    attachment->link =
        link_new(attachment->loop, fd_steal(&session->socket), &handlers, attachment);
    link_set_channel(attachment->link, &session->channel);
    send_request(attachment);
}

struct attachment *attachment_new(struct event_base *loop, const struct client *client,
                                  const char *job_id, const struct attrs *options,
                                  const struct attachment_handlers *handlers, void *context)
{
    struct attachment *attachment =
        g_memdup2(&(struct attachment){loop,
                                       client_address(client),
                                       {g_strdup(job_id), attrs_copy(options)},
                                       handlers,
                                       context},
                  sizeof *attachment);

    signal(SIGPIPE, SIG_IGN);
    attrs_set_number(&attachment->request.options, OPTION_PORT,
                     (int64_t)g_random_int_range(1, G_MAXINT32) << 32 | g_random_int());
    attachment->redial = evtimer_new(loop, on_redial_due, attachment);
    attachment->tick = evtimer_new(loop, on_tick, attachment);
    timer_start(attachment->redial, 0);
    return attachment;
}

void attachment_free(struct attachment *attachment)
{
    g_clear_pointer(&attachment->board, switchboard_free);
    if (attachment->link)
        link_flush(attachment->link);
    g_clear_pointer(&attachment->link, link_free);
    event_free(attachment->redial);
    event_free(attachment->tick);
    location_clear(&attachment->location);
    codec_clear(CODEC(job_args), &attachment->request);
    g_free(attachment);
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    const struct attachment *attachment = context;

    attachment->handlers->on_parcel(attachment->context, parcel);
}

static void on_end(void *context)
{
    const struct attachment *attachment = context;

    attachment->handlers->on_lost(attachment->context);
}

struct conduit *attachment_open(struct attachment *attachment, const struct attrs *details)
{
    static const struct conduit_handlers handlers = {on_parcel, on_end};

    return conduit_open(attachment->board, (struct place){0, 0},
                        &(struct parcel){PARCEL_OPEN, .details = *details}, &handlers, attachment,
                        NULL);
}
