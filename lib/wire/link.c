#include "lib/wire/link.h"

#include <errno.h>
#include <unistd.h>

#include "lib/wire/link_parts.h"
#include "lib/wire/message.h"

/* Keystrokes and acknowledgements still pass where bulk does not. */
#define BULK_BACKLOG_BYTES (2 << 20)
#define SMALL_BACKLOG_BYTES (3 << 20)
#define SMALL_PACKET_BYTES 1024
#define LARGEST_WRITE_BYTES (1 << 20)
/* libevent takes so much to refer to a frame, however small that is. */
#define REFERENCE_BYTES 1024

size_t link_unsent(const struct link *link)
{
    return evbuffer_get_length(link->output);
}

static bool write_some(struct link *link)
{
    return link_unsent(link)
        && evbuffer_write_atmost(link->output, link->socket, LARGEST_WRITE_BYTES) > 0;
}

/* A peer that has hung up may have had a last word, which is still delivered. */
static void give_up_writing(struct link *link)
{
    link->write_errno = errno;
    evbuffer_drain(link->output, link_unsent(link));
    link_update_reading(link);
    if (link->stands_still)
        link->handlers->on_close(link->context, g_strerror(link->write_errno));
    else
        event_active(link->reader, EV_READ, 0);
}

static void on_writable(evutil_socket_t unused, short what, void *context)
{
    struct link *link = context;

    if (link->turn)
        turn_note_event(link->turn);
    if (!write_some(link) && link_unsent(link) && errno != EAGAIN && errno != EINTR) {
        link->writing = false;
        give_up_writing(link);
        return;
    }
    link->writing = link_unsent(link) > 0;
    if (link->writing)
        event_add(link->writer, NULL);
    else
        link_update_reading(link);
}

struct link *link_new(struct event_base *loop, int socket, const struct link_handlers *handlers,
                      void *context)
{
    struct link *link = g_new(struct link, 1);

    evutil_make_socket_nonblocking(socket);
    *link = (struct link){
        socket,
        .reader = event_new(loop, socket, EV_READ | EV_PERSIST, link_on_readable, link),
        .writer = event_new(loop, socket, EV_WRITE, on_writable, link),
        .input = evbuffer_new(),
        .output = evbuffer_new(),
        .handlers = handlers,
        .context = context,
        .frame_limit = FRAME_LIMIT,
    };
    link_watch_input(link);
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
    evbuffer_add_cb(link->output, on_unsent_change, total);
}

void link_free(struct link *link)
{
    if (link->unsent_total) {
        evbuffer_remove_cb(link->output, on_unsent_change, link->unsent_total);
        *link->unsent_total -= link_unsent(link);
        link->unsent_total = NULL;
    }
    link->freed = true;
    if (link->delivering)
        return;
    event_free(link->reader);
    event_free(link->writer);
    evbuffer_free(link->input);
    evbuffer_free(link->output);
    close(link->socket);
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

void link_set_turn(struct link *link, struct turn *turn)
{
    link->turn = turn;
}

void link_set_patience(struct link *link, int64_t patience_ms)
{
    link->patience_ms = patience_ms;
    if (link->watched)
        link_watch_input(link);
}

void link_pause(struct link *link, bool paused)
{
    link->paused = paused;
    link_update_reading(link);
}

void link_resume(struct link *link)
{
    link->held = false;
    link_on_readable(link->socket, 0, link);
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
    struct evbuffer *output = link->output;
    struct reader bytes = reader_of(frame);

    if (bytes.size <= REFERENCE_BYTES)
        evbuffer_add(output, bytes.data, bytes.size);
    else
        evbuffer_add_reference(output, bytes.data, bytes.size, release_frame, g_bytes_ref(frame));
    if (!link->writing)
        event_active(link->writer, EV_WRITE, 0);
    link->writing = true;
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
    while (write_some(link))
        continue;
    if (link_unsent(link) || !link->writing)
        return;
    link->writing = false;
    event_del(link->writer);
    link_update_reading(link);
}

void link_send_parting(struct link *link, uint32_t id, const GError *error)
{
    g_autoptr(GBytes) reply = reply_encode_error(error);

    link_send(link, MSG_REPLY, id, reply);
    link_flush(link);
}
