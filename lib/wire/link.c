#include "lib/wire/link.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/wire/message.h"

#define THROTTLE_BYTES (4 << 20)
/* Keystrokes and acknowledgements still pass where bulk does not. */
#define BULK_BACKLOG_BYTES (2 << 20)
#define SMALL_BACKLOG_BYTES (3 << 20)
#define SMALL_PACKET_BYTES 1024
#define LARGEST_READ_BYTES (128 << 10)
#define READS_A_TURN 4
/* libevent takes so much to refer to a frame, however small that is. */
#define REFERENCE_BYTES 1024

struct link {
    struct bufferevent *socket;
    struct channel channel;
    const struct link_handlers *handlers;
    void *context;
    size_t frame_limit;
    size_t *unsent_total;
    bool paused;
    bool throttled;
    bool held; /* by may_take */
    bool delivering;
    bool freed;
};

size_t link_unsent(const struct link *link)
{
    return evbuffer_get_length(bufferevent_get_output(link->socket));
}

static bool may_deliver(const struct link *link)
{
    return !link->freed && !link->paused && !link->held
        && !(link->throttled && link_unsent(link) > THROTTLE_BYTES);
}

/* Reading stops with delivery, so that unread frames stay in the kernel and hold the peer back. */
static void update_reading(struct link *link)
{
    bool reading = bufferevent_get_enabled(link->socket) & EV_READ;

    if (reading == may_deliver(link))
        return;
    if (reading) {
        bufferevent_disable(link->socket, EV_READ);
    } else {
        bufferevent_enable(link->socket, EV_READ);
        bufferevent_trigger(link->socket, EV_READ, BEV_TRIG_DEFER_CALLBACKS);
    }
}

/* libevent reads 4 KiB a turn, which would have a large frame take many. */
static bool read_rest(struct link *link, size_t missing)
{
    struct evbuffer *input = bufferevent_get_input(link->socket);
    size_t wanted = MIN(missing + FRAME_PREFIX_SIZE, LARGEST_READ_BYTES);
    struct evbuffer_iovec room;
    ssize_t count = 0;

    evbuffer_unfreeze(input, 0);
    if (evbuffer_reserve_space(input, (ev_ssize_t)wanted, &room, 1) == 1
        && (count = read(bufferevent_getfd(link->socket), room.iov_base, wanted)) > 0) {
        room.iov_len = (size_t)count;
        evbuffer_commit_space(input, &room, 1);
    }
    evbuffer_freeze(input, 0);
    return count >= (ssize_t)missing;
}

static const char *refuse_length(struct link *link, size_t size)
{
    g_autoptr(GError) error = NULL;

    refuse(&error, PBSE_PROTOCOL, "A frame may have %zu bytes%s, and this one claims %zu",
           link->frame_limit,
           link->frame_limit == FRAME_LIMIT_HANDSHAKE ? " before authentication" : "", size);
    link_send_parting(link, 0, error);
    return "a frame is too long";
}

/* Delivers the frames that have arrived whole. Returns what is wrong with the next, if anything. */
static const char *deliver_frames(struct link *link)
{
    struct evbuffer *input = bufferevent_get_input(link->socket);
    int may_read_ahead = READS_A_TURN;

    while (may_deliver(link) && evbuffer_get_length(input) >= FRAME_PREFIX_SIZE) {
        size_t body_size = frame_body_size(evbuffer_pullup(input, FRAME_PREFIX_SIZE));
        size_t size = FRAME_PREFIX_SIZE + body_size;
        struct frame frame;

        if (body_size > link->frame_limit)
            return refuse_length(link, body_size);
        if (link->handlers->may_take && !link->handlers->may_take(link->context, body_size)) {
            link->held = true;
            break;
        }
        if (evbuffer_get_length(input) < size
            && !(may_read_ahead-- > 0 && read_rest(link, size - evbuffer_get_length(input))))
            break;

        /* A copy, because XDR reads whole words and needs them aligned. */
        g_autofree uint8_t *bytes = g_malloc(size);

        evbuffer_remove(input, bytes, size);
        if (!channel_unpack(&link->channel, bytes, &frame))
            return "a frame is damaged";
        link->handlers->on_frame(link->context, &frame);
    }
    return NULL;
}

static void on_readable(struct bufferevent *socket, void *context)
{
    struct link *link = context;

    link->delivering = true;

    const char *fault = deliver_frames(link);

    link->delivering = false;
    if (link->freed)
        link_free(link);
    else if (fault)
        link->handlers->on_close(link->context, fault);
    else
        update_reading(link);
}

static void on_drained(struct bufferevent *socket, void *context)
{
    update_reading(context);
}

static void on_event(struct bufferevent *socket, short what, void *context)
{
    struct link *link = context;

    link->handlers->on_close(link->context, what & BEV_EVENT_TIMEOUT
                                                ? "it has been silent for too long"
                                            : what & BEV_EVENT_EOF ? "it closed the connection"
                                                                   : g_strerror(errno));
}

struct link *link_new(struct event_base *loop, int socket, const struct link_handlers *handlers,
                      void *context)
{
    struct link *link = g_new(struct link, 1);

    evutil_make_socket_nonblocking(socket);
    *link = (struct link){
        .socket = bufferevent_socket_new(loop, socket, BEV_OPT_CLOSE_ON_FREE),
        .handlers = handlers,
        .context = context,
        .frame_limit = FRAME_LIMIT,
    };
    bufferevent_setcb(link->socket, on_readable, on_drained, on_event, link);
    bufferevent_set_max_single_write(link->socket, 1 << 20);
    bufferevent_enable(link->socket, EV_READ);
    return link;
}

static void on_unsent_change(struct evbuffer *output, const struct evbuffer_cb_info *change,
                             void *total)
{
    *(size_t *)total += change->n_added - change->n_deleted;
}

void link_count_unsent(struct link *link, size_t *total)
{
    link->unsent_total = total;
    *total += link_unsent(link);
    evbuffer_add_cb(bufferevent_get_output(link->socket), on_unsent_change, total);
}

void link_free(struct link *link)
{
    if (link->unsent_total) {
        evbuffer_remove_cb(bufferevent_get_output(link->socket), on_unsent_change,
                           link->unsent_total);
        *link->unsent_total -= link_unsent(link);
        link->unsent_total = NULL;
    }
    link->freed = true;
    if (link->delivering)
        return;
    bufferevent_free(link->socket);
    g_free(link);
}

void link_set_handlers(struct link *link, const struct link_handlers *handlers, void *context)
{
    link->handlers = handlers;
    link->context = context;
}

void link_set_channel(struct link *link, const struct channel *channel)
{
    link->channel = *channel;
}

void link_set_frame_limit(struct link *link, size_t limit)
{
    link->frame_limit = limit;
}

void link_set_patience(struct link *link, int64_t patience_ms)
{
    struct timeval patience = timeval_from_ms(patience_ms);
    bool reading = bufferevent_get_enabled(link->socket) & EV_READ;

    /* While it is not reading, libevent would keep the old timeout, and go back to it later. */
    bufferevent_enable(link->socket, EV_READ);
    bufferevent_set_timeouts(link->socket, patience_ms ? &patience : NULL, NULL);
    if (!reading)
        bufferevent_disable(link->socket, EV_READ);
}

void link_pause(struct link *link, bool paused)
{
    link->paused = paused;
    update_reading(link);
}

void link_resume(struct link *link)
{
    link->held = false;
    on_readable(link->socket, link);
}

void link_throttle(struct link *link, bool throttled)
{
    link->throttled = throttled;
}

static void release_frame(const void *data, size_t size, void *frame)
{
    g_bytes_unref(frame);
}

void link_send(struct link *link, uint32_t type, uint32_t id, GBytes *payload)
{
    g_autoptr(GBytes) frame = channel_pack(&link->channel, type, id, payload);
    struct evbuffer *output = bufferevent_get_output(link->socket);
    struct reader bytes = reader_of(frame);

    if (bytes.size <= REFERENCE_BYTES)
        evbuffer_add(output, bytes.data, bytes.size);
    else
        evbuffer_add_reference(output, bytes.data, bytes.size, release_frame, g_bytes_ref(frame));
}

void link_send_message(struct link *link, enum message_type type, uint32_t id,
                       const void *arguments)
{
    g_autoptr(GBytes) payload = codec_encode(&message_form(type)->arguments, arguments);

    link_send(link, type, id, payload);
}

void link_send_packet(struct link *link, struct reader payload)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(payload.data, payload.size);

    if (link_unsent(link)
        < (payload.size > SMALL_PACKET_BYTES ? BULK_BACKLOG_BYTES : SMALL_BACKLOG_BYTES))
        link_send(link, MSG_PACKET, 0, bytes);
}

void link_flush(struct link *link)
{
    struct evbuffer *output = bufferevent_get_output(link->socket);

    evbuffer_unfreeze(output, 1);
    while (link_unsent(link) && evbuffer_write(output, bufferevent_getfd(link->socket)) > 0)
        ;
    evbuffer_freeze(output, 1);
}

void link_send_parting(struct link *link, uint32_t id, const GError *error)
{
    g_autoptr(GBytes) reply = reply_encode_error(error);

    link_send(link, MSG_REPLY, id, reply);
    link_flush(link);
}
