/* Reading a link, and delivering its frames. */
#include <errno.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/wire/link_parts.h"

#define THROTTLE_BYTES (4 << 20)
#define USUAL_READ_BYTES (16 << 10)
#define LARGEST_READ_BYTES (128 << 10)
#define READS_A_TURN 4

static bool may_deliver(const struct link *link)
{
    return !link->freed && !link->paused && !link->held
        && !(link->throttled && link_unsent(link) > THROTTLE_BYTES);
}

void link_watch_input(struct link *link)
{
    struct timeval patience = timeval_from_ms(link->patience_ms);

    event_add(link->reader, link->patience_ms ? &patience : NULL);
    if (!link->patience_ms)
        event_remove_timer(link->reader);
    link->watched = true;
}

/* Unread frames then stay in the kernel, and hold the peer back. */
static void ignore_input(struct link *link)
{
    event_remove_timer(link->reader);
    event_del(link->reader);
    link->watched = false;
}

void link_update_reading(struct link *link)
{
    bool goes_on = link->stands_still && may_deliver(link);

    link->stands_still = !may_deliver(link);
    if (goes_on)
        link_watch_input(link);
    if (goes_on && evbuffer_get_length(link->input))
        event_active(link->reader, 0, 0);
}

/* Reads more of a large frame in place. */
static bool read_rest(struct link *link, size_t missing)
{
    size_t wanted = MIN(missing + FRAME_PREFIX_SIZE, LARGEST_READ_BYTES);
    struct evbuffer_iovec room;
    ssize_t count = 0;

    if (evbuffer_reserve_space(link->input, (ev_ssize_t)wanted, &room, 1) == 1
        && (count = read(link->socket, room.iov_base, wanted)) > 0) {
        room.iov_len = (size_t)count;
        evbuffer_commit_space(link->input, &room, 1);
    }
    return count >= (ssize_t)missing;
}

static bool has_whole_frame(const struct link *link)
{
    size_t size = evbuffer_get_length(link->input);

    return size >= FRAME_PREFIX_SIZE
        && size - FRAME_PREFIX_SIZE
               >= frame_body_size(evbuffer_pullup(link->input, FRAME_PREFIX_SIZE));
}

/* Returns why the link has ended, if it has. What has arrived counts even if the timer has run out,
 * since then it was we who were slow. */
static const char *read_some(struct link *link, bool is_overdue)
{
    uint8_t bytes[USUAL_READ_BYTES];
    ssize_t count = read(link->socket, bytes, MIN(sizeof bytes, link->frame_limit));

    if (count > 0)
        return evbuffer_add(link->input, bytes, (size_t)count) == 0 ? NULL : g_strerror(ENOMEM);
    if (count == 0)
        return "it closed the connection";
    if (errno != EAGAIN && errno != EINTR)
        return g_strerror(errno);
    return link->write_errno ? g_strerror(link->write_errno)
         : is_overdue        ? "it has been silent for too long"
                             : NULL;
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
    struct evbuffer *input = link->input;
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

void link_on_readable(evutil_socket_t unused, short what, void *context)
{
    struct link *link = context;
    const char *fault = NULL;

    if (link->turn)
        turn_note_event(link->turn);
    if (what && !may_deliver(link))
        ignore_input(link);
    else if (what && !has_whole_frame(link))
        fault = read_some(link, what & EV_TIMEOUT);
    link->delivering = true;
    fault = fault ?: deliver_frames(link);
    link->delivering = false;
    if (link->freed) {
        link_free(link);
    } else if (fault) {
        ignore_input(link);
        link->handlers->on_close(link->context, fault);
    } else {
        link_update_reading(link);
    }
}
