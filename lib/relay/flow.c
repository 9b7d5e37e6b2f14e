#include "lib/relay/flow.h"

#include <errno.h>
#include <event2/buffer.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/events.h"
#include "lib/base/files.h"

/* A block is all that a pipe holds, so that no write to the pipe is cut in two. */
#define BLOCK_BYTES MAX_PARCEL_DATA
#define WINDOW_BYTES (2 * BLOCK_BYTES)
#define DRAIN_BYTES (4 * BLOCK_BYTES)
#define FOLLOW_PAUSE_MS 100
#define TAIL_BYTES 64

struct channel_end {
    struct flow *flow;
    unsigned number;
    int fd;              /* -1 once it has ended */
    struct event *ready; /* NULL for a channel that is not in use */
    /* A source's. */
    struct event *pause; /* while it is followed */
    uint64_t size;       /* UINT64_MAX unless it is a snapshot */
    uint64_t sent;
    uint64_t credited;
    GBytes *tail; /* of a file that is or was followed: what was read last */
    /* A sink's. */
    struct evbuffer *unwritten;
    bool is_file;
    bool borrowed;
    bool at_end;
};

struct flow {
    struct event_base *loop;
    struct conduit *conduit;
    struct event *change;
    void (*on_change)(void *context);
    void *context;
    size_t (*filter)(void *context, char *data, size_t size);
    void *filter_context;
    int write_error;
    struct channel_end ends[CHANNEL_COUNT];
};

#define EACH_END(end, flow)                                                                        \
    for (__auto_type end = (flow)->ends; end < (flow)->ends + CHANNEL_COUNT; end++) /* NOLINT */

static bool is_open_source(const struct channel_end *end)
{
    return end->ready && !end->unwritten && end->fd >= 0;
}

static bool is_ready(int fd, short events)
{
    return poll(&(struct pollfd){fd, events}, 1, 0) > 0;
}

static void on_change_due(evutil_socket_t unused, short what, void *context)
{
    const struct flow *flow = context;

    if (flow->on_change)
        flow->on_change(flow->context);
}

static void note_change(struct flow *flow)
{
    event_active(flow->change, EV_TIMEOUT, 0);
}

static void send_parcel(const struct channel_end *end, struct parcel parcel)
{
    parcel.channel = end->number;
    if (end->flow->conduit)
        conduit_send(end->flow->conduit, &parcel);
}

static void close_end(struct channel_end *end)
{
    event_del(end->ready);
    g_clear_pointer(&end->pause, event_free);
    g_clear_pointer(&end->tail, g_bytes_unref);
    fd_close(end->borrowed ? -1 : end->fd);
    end->fd = -1;
    note_change(end->flow);
}

static void end_source(struct channel_end *end)
{
    send_parcel(end, (struct parcel){PARCEL_DATA});
    close_end(end);
}

static void await_input(struct channel_end *end)
{
    if (is_open_source(end)
        && (!end->flow->conduit || end->sent - end->credited <= WINDOW_BYTES - BLOCK_BYTES))
        event_add(end->ready, NULL);
}

static void keep_tail(struct channel_end *end, const char *block, size_t size)
{
    g_clear_pointer(&end->tail, g_bytes_unref);
    end->tail = g_bytes_new(block + size - MIN(size, TAIL_BYTES), MIN(size, TAIL_BYTES));
}

/* A file that was truncated may have grown again since, so its size does not tell. */
static void rewind_if_truncated(struct channel_end *end)
{
    size_t size = 0;
    const void *tail = end->tail ? g_bytes_get_data(end->tail, &size) : NULL;
    char there[TAIL_BYTES];

    if (!size
        || (pread(end->fd, there, size, lseek(end->fd, 0, SEEK_CUR) - (off_t)size) == (ssize_t)size
            && memcmp(there, tail, size) == 0))
        return;
    lseek(end->fd, 0, SEEK_SET);
    keep_tail(end, "", 0);
    send_parcel(end, (struct parcel){PARCEL_TRUNCATED});
}

static ssize_t send_block(struct channel_end *end)
{
    const struct flow *flow = end->flow;
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    ssize_t count =
        TEMP_FAILURE_RETRY(read(end->fd, block, MIN(BLOCK_BYTES, end->size - end->sent)));
    size_t size = count > 0 ? (size_t)count : 0;

    if (size && end->tail)
        keep_tail(end, block, size);
    if (size && flow->filter)
        size = flow->filter(flow->filter_context, block, size);
    if (size)
        send_parcel(end, (struct parcel){PARCEL_DATA, .data = {(u_int)size, block}});
    end->sent += size;
    return count;
}

static void on_readable(evutil_socket_t fd, short what, void *context)
{
    struct channel_end *end = context;

    rewind_if_truncated(end);

    ssize_t count = send_block(end);

    if (count > 0 || (count < 0 && errno == EAGAIN))
        await_input(end);
    else if (count == 0 && end->pause)
        timer_start(end->pause, FOLLOW_PAUSE_MS);
    else
        end_source(end);
}

static void on_pause_over(evutil_socket_t unused, short what, void *end)
{
    await_input(end);
}

/* No more than PIPE_BUF is sure not to block. Whole lines keep several writers' output apart. */
static ssize_t write_piece(const struct channel_end *end)
{
    size_t held = evbuffer_get_length(end->unwritten);
    size_t size = end->is_file ? held : MIN(held, PIPE_BUF);
    const unsigned char *piece = evbuffer_pullup(end->unwritten, (ev_ssize_t)size);
    const unsigned char *line_end = size < held ? memrchr(piece, '\n', size) : NULL;

    return TEMP_FAILURE_RETRY(
        write(end->fd, piece, line_end ? (size_t)(line_end + 1 - piece) : size));
}

static void write_out(struct channel_end *end)
{
    size_t before = evbuffer_get_length(end->unwritten);

    while (end->fd >= 0 && evbuffer_get_length(end->unwritten)
           && (end->is_file || is_ready(end->fd, POLLOUT))) {
        ssize_t count = write_piece(end);

        if (count >= 0) {
            evbuffer_drain(end->unwritten, (size_t)count);
        } else if (errno == EAGAIN) {
            break;
        } else {
            end->flow->write_error = end->flow->write_error ?: errno;
            close_end(end);
        }
    }
    if (end->fd < 0)
        evbuffer_drain(end->unwritten, before);

    size_t left = evbuffer_get_length(end->unwritten);

    if (left < before)
        send_parcel(end, (struct parcel){PARCEL_CREDIT, .count = (u_int)(before - left)});
    if (left)
        event_add(end->ready, NULL);
    else if (end->at_end)
        close_end(end);
    note_change(end->flow);
}

static void on_writable(evutil_socket_t fd, short what, void *end)
{
    write_out(end);
}

struct flow *flow_new(struct event_base *loop, struct conduit *conduit,
                      void (*on_change)(void *context), void *context)
{
    struct flow *flow = g_new(struct flow, 1);

    *flow = (struct flow){loop, conduit, evtimer_new(loop, on_change_due, flow), on_change,
                          .context = context};
    return flow;
}

void flow_free(struct flow *flow)
{
    EACH_END (end, flow) {
        if (end->ready)
            close_end(end);
        g_clear_pointer(&end->ready, event_free);
        g_clear_pointer(&end->unwritten, evbuffer_free);
    }
    event_free(flow->change);
    g_free(flow);
}

void flow_disconnect(struct flow *flow)
{
    flow->conduit = NULL;
    EACH_END (end, flow)
        if (is_open_source(end))
            close_end(end);
    note_change(flow);
}

void flow_discard(struct flow *flow)
{
    flow->conduit = NULL;
    EACH_END (end, flow)
        await_input(end);
    note_change(flow);
}

void flow_add_source(struct flow *flow, unsigned channel, int fd)
{
    struct channel_end *end = &flow->ends[channel];

    *end = (struct channel_end){flow, channel, fd,
                                event_new(flow->loop, fd, EV_READ, on_readable, end),
                                .size = UINT64_MAX};
    if (fd < 0)
        end_source(end);
    await_input(end);
}

void flow_add_snapshot(struct flow *flow, unsigned channel, int fd)
{
    struct stat status;

    flow_add_source(flow, channel, fd);
    if (fstat(fd, &status) == 0)
        flow->ends[channel].size = (uint64_t)status.st_size;
}

void flow_add_sink(struct flow *flow, unsigned channel, int fd)
{
    struct channel_end *end = &flow->ends[channel];
    struct stat status;

    *end = (struct channel_end){flow,
                                channel,
                                fd,
                                event_new(flow->loop, fd, EV_WRITE, on_writable, end),
                                .unwritten = evbuffer_new(),
                                .is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode)};
}

void flow_borrow_sink(struct flow *flow, unsigned channel, int fd)
{
    flow_add_sink(flow, channel, fd);
    flow->ends[channel].borrowed = true;
}

void flow_follow(struct flow *flow, unsigned channel, bool follow)
{
    struct channel_end *end = &flow->ends[channel];

    g_clear_pointer(&end->pause, event_free);
    if (follow && is_open_source(end)) {
        end->pause = evtimer_new(flow->loop, on_pause_over, end);
        keep_tail(end, "", 0);
    }
    await_input(end);
}

void flow_set_filter(struct flow *flow, size_t (*filter)(void *context, char *data, size_t size),
                     void *context)
{
    flow->filter_context = context;
    flow->filter = filter;
}

void flow_drain(struct flow *flow)
{
    EACH_END (end, flow) {
        uint64_t limit = end->sent + DRAIN_BYTES;

        if (!is_open_source(end))
            continue;
        while (end->sent < limit && is_ready(end->fd, POLLIN) && send_block(end) > 0)
            ;
        end_source(end);
    }
}

void flow_take(struct flow *flow, const struct parcel *parcel)
{
    struct channel_end *end = parcel->channel < CHANNEL_COUNT ? &flow->ends[parcel->channel] : NULL;

    if (!end || !end->ready)
        return;
    if (parcel->kind == PARCEL_CREDIT && !end->unwritten) {
        end->credited = MIN(end->credited + parcel->count, end->sent);
        await_input(end);
        note_change(flow);
    } else if (parcel->kind == PARCEL_DATA && end->unwritten) {
        /* Only a sender that ignores its credit gets this far ahead. */
        if (evbuffer_get_length(end->unwritten) > WINDOW_BYTES + DRAIN_BYTES + BLOCK_BYTES)
            close_end(end);
        evbuffer_add(end->unwritten, parcel->data.data_val ?: "", parcel->data.data_len);
        end->at_end |= !parcel->data.data_len;
        write_out(end);
    }
}

bool flow_sources_ended(const struct flow *flow)
{
    EACH_END (end, flow)
        if (is_open_source(end))
            return false;
    return true;
}

bool flow_sinks_empty(const struct flow *flow)
{
    EACH_END (end, flow)
        if (end->unwritten && evbuffer_get_length(end->unwritten))
            return false;
    return true;
}

int flow_write_error(const struct flow *flow)
{
    return flow->write_error;
}

struct flow_mark flow_mark(const struct flow *flow)
{
    struct flow_mark mark = {0};

    EACH_END (end, flow) {
        int unread = 0;

        if (is_open_source(end))
            ioctl(end->fd, FIONREAD, &unread);
        mark.bytes[end - flow->ends] = end->sent + (uint64_t)unread;
    }
    return mark;
}

bool flow_has_reached(const struct flow *flow, const struct flow_mark *mark)
{
    EACH_END (end, flow)
        if (flow->conduit && end->credited < mark->bytes[end - flow->ends])
            return false;
    return true;
}
