#include "mom/tasks/exchange.h"

#include <event2/listener.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/relay/inside.h"
#include "lib/wire/blocking.h"
#include "lib/wire/credential.h"
#include "lib/wire/link.h"

#define ACCEPT_PAUSE_MS 100
#define MOST_CALLERS 4096
/* Shared among the callers. Each may have one packet waiting in any case. */
#define BACKLOG_BYTES (16 << 20)
/* In frames that have arrived in part. Small ones are not counted. */
#define MOST_ARRIVING_BYTES (128 << 20)
#define SMALL_FRAME_BYTES 8192

struct exchange {
    struct event_base *loop;
    const struct job *job;
    const struct exchange_handlers *handlers;
    void *context;
    struct switchboard *board;
    struct event *tick;
    struct evconnlistener *listener;
    struct event *accept_pause;
    GHashTable *callers; /* by port */
    uint64_t last_port;
    size_t arriving_bytes;
};

struct caller {
    uint64_t port;
    struct exchange *exchange;
    struct link *link;
    size_t arriving_bytes;
};

static struct place place_of(const struct exchange *exchange, uint64_t port)
{
    return (struct place){(int)exchange->job->index, port};
}

/* False if it is for a port here that is gone. */
static bool forward(struct exchange *exchange, struct place to, struct reader packet)
{
    if (to.node != (int)exchange->job->index) {
        exchange->handlers->send_out(exchange->context, packet);
        return true;
    }

    const struct caller *caller = g_hash_table_lookup(exchange->callers, &to.port);

    if (caller && link_unsent(caller->link) <= BACKLOG_BYTES / g_hash_table_size(exchange->callers))
        link_send_packet(caller->link, packet);
    return caller != NULL;
}

static void route(struct exchange *exchange, const struct packet *packet, struct reader whole,
                  struct reader rest)
{
    if (packet->to.node == (int)exchange->job->index && packet->to.port == 0) {
        switchboard_receive(exchange->board, packet, rest);
    } else if (!forward(exchange, packet->to, whole)) {
        g_autoptr(GBytes) reset = packet_bounce(packet);

        if (reset)
            forward(exchange, packet->from, reader_of(reset));
    }
}

void exchange_take(struct exchange *exchange, struct reader packet)
{
    struct reader rest = packet;
    g_auto(Packet) header = {0};

    if (packet_read(&rest, &header) && header.to.node == (int)exchange->job->index)
        route(exchange, &header, packet, rest);
}

static void count_as_arrived(struct caller *caller)
{
    caller->exchange->arriving_bytes -= caller->arriving_bytes;
    caller->arriving_bytes = 0;
}

static void free_caller(void *data)
{
    struct caller *caller = data;

    count_as_arrived(caller);
    link_flush(caller->link);
    link_free(caller->link);
    g_free(caller);
}

static void on_caller_gone(void *context, const char *why)
{
    struct caller *caller = context;
    struct exchange *exchange = caller->exchange;
    struct place place = place_of(exchange, caller->port);

    g_hash_table_remove(exchange->callers, &place.port);
    switchboard_lose(exchange->board, place);
}

/* The server trusts what a node says of its own runs, so a caller may speak only as itself. */
static void on_caller_frame(void *context, const struct frame *frame)
{
    struct caller *caller = context;
    const struct job *job = caller->exchange->job;
    struct reader rest = frame->payload;
    g_auto(Packet) header = {0};

    count_as_arrived(caller);
    if (frame->type == MSG_PACKET && packet_read(&rest, &header)
        && run_id_equal(&header.run, &job->spooled.order.run) && header.from.node == (int)job->index
        && header.from.port == caller->port && (unsigned)header.to.node < job->layout->node_count)
        route(caller->exchange, &header, frame->payload, rest);
    else
        on_caller_gone(caller, "it broke the rules");
}

static bool may_take(void *context, size_t size)
{
    struct caller *caller = context;
    struct exchange *exchange = caller->exchange;
    g_autoptr(GError) error = NULL;

    if (size <= SMALL_FRAME_BYTES || caller->arriving_bytes)
        return true;
    exchange->arriving_bytes += caller->arriving_bytes = size;
    if (exchange->arriving_bytes <= MOST_ARRIVING_BYTES)
        return true;
    fail(&error, PBSE_RESCUNAV, "a job's programs may have %d MiB on the way to its keeper at once",
         MOST_ARRIVING_BYTES >> 20);
    link_send_parting(caller->link, 0, error);
    on_caller_gone(caller, error->message);
    return false;
}

static bool may_call(const struct exchange *exchange, int socket, GError **error)
{
    uid_t uid;

    if (!credential_of_peer(socket, &uid, error))
        return false;
    if (uid != exchange->job->user->uid && uid != 0)
        return fail(error, PBSE_PERM, "only the job's user may reach its keeper");
    if (g_hash_table_size(exchange->callers) >= MOST_CALLERS)
        return fail(error, PBSE_NOCONNECTS,
                    "a job may have %d connections to its keeper on each node", MOST_CALLERS);
    return fd_has_plenty()
        || fail(error, PBSE_NOCONNECTS, "the job's keeper on %s has too many files open",
                job_node(exchange->job));
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t socket,
                      struct sockaddr *address, int size, void *context)
{
    static const struct link_handlers handlers = {on_caller_frame, on_caller_gone, may_take};
    struct exchange *exchange = context;
    g_auto(Attrs) details = {0};
    g_autoptr(GError) error = NULL;

    if (!may_call(exchange, socket, &error)) {
        g_autoptr(GBytes) refusal = reply_encode_error(error);

        frame_send(socket, &(struct channel){0}, MSG_REPLY, 0, refusal, NULL);
        fd_close(socket);
        return;
    }

    struct caller *caller =
        g_memdup2(&(struct caller){++exchange->last_port, exchange}, sizeof *caller);

    caller->link = link_new(exchange->loop, socket, &handlers, caller);
    link_set_frame_limit(caller->link, PACKET_LIMIT + FRAME_LIMIT_HANDSHAKE);
    g_hash_table_insert(exchange->callers, &caller->port, caller);
    attrs_set(&details, "exec_host", job_attribute(exchange->job, "exec_host"));
    link_send_message(caller->link, MSG_LOCATION, 0,
                      &(struct location){exchange->job->spooled.order.run,
                                         place_of(exchange, caller->port), details});
}

/* Out of descriptors, a listener stays readable, and would spin the loop. */
static void on_accept_error(struct evconnlistener *listener, void *context)
{
    evconnlistener_disable(listener);
    timer_start(((struct exchange *)context)->accept_pause, ACCEPT_PAUSE_MS);
}

static void resume_accepting(evutil_socket_t unused, short what, void *context)
{
    evconnlistener_enable(((struct exchange *)context)->listener);
}

static void transmit(void *exchange, struct place to, struct reader packet)
{
    forward(exchange, to, packet);
}

static void wake(void *context, int64_t delay_ms)
{
    timer_start(((struct exchange *)context)->tick, delay_ms);
}

static void on_tick(evutil_socket_t unused, short what, void *context)
{
    switchboard_tick(((struct exchange *)context)->board);
}

static void on_open(void *context, struct conduit *conduit, const struct parcel *request)
{
    const struct exchange *exchange = context;

    exchange->handlers->on_open(exchange->context, conduit, request);
}

/* Users cannot list the spool, so a second name lets a program outside the job find it by its id.
 */
static bool hand_over_socket(const struct job *job)
{
    g_autofree char *link = g_strconcat("../" TASK_SOCKET_LINK, job_id(job), NULL);

    unlinkat(job->folder, link, 0);
    return fchownat(job->folder, TASK_SOCKET, job->user->uid, (gid_t)-1, AT_SYMLINK_NOFOLLOW) == 0
        && linkat(job->folder, TASK_SOCKET, job->folder, link, 0) == 0;
}

struct exchange *exchange_open(struct event_base *loop, const struct job *job,
                               const struct exchange_handlers *handlers, void *context,
                               GError **error)
{
    static const struct switchboard_handlers board_handlers = {transmit, wake, on_open};
    g_auto(Fd) socket = unix_listen_at(job->folder, TASK_SOCKET, 0600);

    if (socket < 0 || !hand_over_socket(job)) {
        fail_errno(error, "cannot make a socket for the job's tasks");
        return NULL;
    }

    struct exchange *exchange =
        g_memdup2(&(struct exchange){loop, job, handlers, context}, sizeof *exchange);

    exchange->board =
        switchboard_new(&job->spooled.order.run, place_of(exchange, 0), &board_handlers, exchange);
    exchange->tick = evtimer_new(loop, on_tick, exchange);
    exchange->accept_pause = evtimer_new(loop, resume_accepting, exchange);
    exchange->callers = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_caller);
    exchange->listener =
        evconnlistener_new(loop, on_accept, exchange, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC,
                           0, fd_steal(&socket));
    evconnlistener_set_error_cb(exchange->listener, on_accept_error);
    return exchange;
}

void exchange_close(struct exchange *exchange)
{
    switchboard_free(exchange->board);
    evconnlistener_free(exchange->listener);
    g_hash_table_unref(exchange->callers);
    event_free(exchange->accept_pause);
    event_free(exchange->tick);
    g_free(exchange);
}

struct switchboard *exchange_board(const struct exchange *exchange)
{
    return exchange->board;
}
