#include "server/net/peers.h"

#include <errno.h>
#include <sys/socket.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "server/net/allowances.h"
#include "server/net/capacity.h"
#include "server/net/door.h"

#define ACCEPTS_A_TURN 32
#define ACCEPT_PAUSE_MS 100
/* Start orders do not count: a node's CPUs bound them, and they may all be due at once. */
#define MOST_ORDER_BYTES (64 << 20)

struct peers {
    struct turn *turn;
    const struct peer_handlers *handlers;
    void *context;
    GPtrArray *listeners; /* an event for each */
    struct event *accept_pause;
    struct refusals refusals;
    struct door *door;
    struct allowances *allowances;
    GHashTable *by_id;
    GQueue unwritten; /* those that have had a message delivered just now */
    guint moms;
    guint users; /* the connections that are neither moms' nor administrators' */
};

struct peer {
    struct peers *peers;
    struct link *link;
    struct caller caller;
    struct seat seat;
    struct spot unwritten;
    bool is_user;
    size_t order_bytes; /* at most so much of its backlog is other than start orders */
};

static void free_peer(void *data)
{
    struct peer *peer = data;

    peer->peers->users -= peer->is_user;
    peer->peers->moms -= caller_is_mom(&peer->caller);
    spot_leave(&peer->unwritten);
    seat_give_up(&peer->seat);
    link_free(peer->link);
    caller_clear(&peer->caller);
    g_free(peer);
}

static void close_peer(struct peer *peer)
{
    struct peers *peers = peer->peers;

    peers->handlers->on_gone(peers->context, peer->caller.peer);
    g_hash_table_remove(peers->by_id, &peer->caller.peer);
}

static void on_close(void *context, const char *why)
{
    struct peer *peer = context;

    if (caller_is_mom(&peer->caller))
        log_line("lost a mom on %s: %s", peer->caller.host, why);
    close_peer(peer);
}

static void dismiss(void *context, const GError *error)
{
    struct peer *peer = context;

    refusals_log(&peer->peers->refusals, error, "closed a connection of %s@%s", peer->caller.user,
                 peer->caller.host);
    link_send_parting(peer->link, 0, error);
    close_peer(peer);
}

/* A refusal reveals nothing, and so need not wait for a commit. */
static size_t take_request(struct peer *peer, const struct frame *frame)
{
    g_autoptr(GError) error = NULL;

    if (!frame->id || seat_ask(&peer->seat, &error))
        return peer->peers->handlers->on_request(peer->peers->context, &peer->caller, frame);

    g_autoptr(GBytes) reply = reply_encode_error(error);

    link_send(peer->link, MSG_REPLY, frame->id, reply);
    return 0;
}

static void on_frame(void *context, const struct frame *frame)
{
    struct peer *peer = context;
    bool is_request = frame->type != MSG_REPLY && frame->type != MSG_PACKET;
    g_autoptr(GError) error = NULL;

    if (is_request && !seat_keeps_up(&peer->seat, &error)) {
        dismiss(peer, error);
        return;
    }
    if (frame->type == MSG_PACKET)
        peer->peers->handlers->on_packet(peer->peers->context, &peer->caller, frame->payload);
    seat_charge(&peer->seat, is_request ? take_request(peer, frame) : 0);
}

static bool may_take(void *peer, size_t size)
{
    return seat_may_take(&((struct peer *)peer)->seat, size);
}

static guint count_inside(void *peers)
{
    return g_hash_table_size(((struct peers *)peers)->by_id);
}

static bool find_room(struct peers *peers, struct peer *peer, GError **error)
{
    struct capacity capacity = capacity_now();
    bool is_mom = caller_is_mom(&peer->caller);
    bool is_ordinary = is_mom || !peers->handlers->is_administrator(peers->context, &peer->caller);
    bool is_full = is_ordinary && count_inside(peers) >= capacity.ordinary;

    peer->is_user = is_ordinary && !is_mom;
    if (is_full || (peer->is_user && peers->users >= capacity.users))
        return refuse(error, PBSE_NOCONNECTS,
                      "The server has descriptors for %u connections of %s, and all are taken. An "
                      "administrator can raise its limit on open files",
                      is_full ? capacity.ordinary : capacity.users,
                      is_full ? "moms and users" : "users");
    return seat_take(peers->allowances, &peer->seat, &peer->caller, capacity.one_user, error);
}

static bool let_in(void *context, struct link *link, struct caller *caller, GError **error)
{
    static const struct link_handlers handlers = {on_frame, on_close, may_take};
    struct peers *peers = context;
    struct peer *peer = g_new(struct peer, 1);

    *peer = (struct peer){peers, link, *caller, {.link = link, .owner = peer}};
    if (!find_room(peers, peer, error)) {
        g_free(peer);
        return false;
    }
    *caller = (struct caller){0};
    peers->users += peer->is_user;
    peers->moms += caller_is_mom(&peer->caller);
    g_hash_table_insert(peers->by_id, &peer->caller.peer, peer);
    link_set_handlers(link, &handlers, peer);
    link_set_frame_limit(link, FRAME_LIMIT);
    if (peer->caller.kind == PEER_CLIENT)
        link_set_patience(link, 0);
    return true;
}

static void watch_listeners(const struct peers *peers, bool watch)
{
    for (guint i = 0; i < peers->listeners->len; i++)
        if (watch)
            event_add(peers->listeners->pdata[i], NULL);
        else
            event_del(peers->listeners->pdata[i]);
}

static void resume_accepting(evutil_socket_t unused, short what, void *peers)
{
    watch_listeners(peers, true);
}

/* Out of descriptors, a listener stays readable, and would spin the loop. */
static void pause_accepting(struct peers *peers)
{
    g_autoptr(GError) error = NULL;

    fail(&error, PBSE_SYSTEM, "%s", g_strerror(errno));
    refusals_log(&peers->refusals, error, "cannot accept a connection");
    watch_listeners(peers, false);
    timer_start(peers->accept_pause, ACCEPT_PAUSE_MS);
}

/* libevent's own listener accepts until none is left, which under a flood is never. */
static void on_arrival(evutil_socket_t listener, short what, void *context)
{
    struct peers *peers = context;

    turn_note_event(peers->turn);
    for (int count = 0; count < ACCEPTS_A_TURN; count++) {
        int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

        if (socket < 0) {
            if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR)
                pause_accepting(peers);
            return;
        }
        door_receive(peers->door, socket);
    }
}

static void free_listener(void *event)
{
    int listener = event_get_fd(event);

    event_free(event);
    fd_close(listener);
}

struct peers *peers_new(struct turn *turn, const char *server_name,
                        const struct peer_handlers *handlers, void *context)
{
    static const struct door_handlers door_handlers = {let_in, count_inside};
    struct peers *peers = g_new(struct peers, 1);
    struct event_base *loop = turn->loop;

    *peers = (struct peers){
        turn,
        handlers,
        context,
        .listeners = g_ptr_array_new_with_free_func(free_listener),
        .accept_pause = evtimer_new(loop, resume_accepting, peers),
        .door = door_new(turn, server_name, &peers->refusals, &door_handlers, peers),
        .allowances = allowances_new(turn, dismiss),
        .by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_peer),
    };
    return peers;
}

void peers_free(struct peers *peers)
{
    g_ptr_array_unref(peers->listeners);
    g_hash_table_unref(peers->by_id);
    door_free(peers->door);
    allowances_free(peers->allowances);
    refusals_clear(&peers->refusals);
    event_free(peers->accept_pause);
    g_free(peers);
}

void peers_listen(struct peers *peers, int listener)
{
    evutil_make_socket_nonblocking(listener);
    g_ptr_array_add(peers->listeners, event_new(peers->turn->loop, listener, EV_READ | EV_PERSIST,
                                                on_arrival, peers));
    watch_listeners(peers, true);
}

void peers_start_turn(struct peers *peers, bool batch_is_empty)
{
    allowances_start_turn(peers->allowances, batch_is_empty);
}

const struct caller *peers_caller(const struct peers *peers, peer_id id)
{
    const struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    return peer ? &peer->caller : NULL;
}

size_t peers_backlog(const struct peers *peers, peer_id id)
{
    const struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    return peer ? link_unsent(peer->link) : 0;
}

/* What is dropped with the link is sent again when the mom is back. */
static void mind_orders(struct peer *peer, GBytes *order)
{
    peer->order_bytes = MIN(peer->order_bytes + g_bytes_get_size(order), link_unsent(peer->link));
    if (peer->order_bytes <= MOST_ORDER_BYTES)
        return;

    g_autofree char *why =
        g_strdup_printf("it has left %d MiB of orders unread", MOST_ORDER_BYTES >> 20);

    on_close(peer, why);
}

void peers_deliver(struct peers *peers, const struct outgoing *message)
{
    struct peer *peer = g_hash_table_lookup(peers->by_id, &message->peer);

    if (!peer || (message->type == MSG_REPLY && !message->id))
        return;
    if (!message->type) {
        close_peer(peer);
        return;
    }

    g_autoptr(GBytes) payload = outgoing_payload(message);

    if (payload)
        link_send(peer->link, message->type, message->id, payload);
    if (!peer->unwritten.line)
        spot_join(&peer->unwritten, &peers->unwritten, peer);
    if (message->type == MSG_REPLY)
        seat_answered(&peer->seat);
    else if (payload && message->type > MSG_ORDER_START)
        mind_orders(peer, payload);
}

void peers_write_delivered(struct peers *peers, gint64 until_us)
{
    for (struct peer *peer; (peer = g_queue_peek_head(&peers->unwritten));) {
        spot_leave(&peer->unwritten);
        if (g_get_monotonic_time() < until_us)
            link_flush(peer->link);
    }
}

void peers_reply_now(struct peers *peers, peer_id id, uint32_t request, GBytes *reply)
{
    struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    if (!peer || !request)
        return;
    link_send(peer->link, MSG_REPLY, request, reply);
    link_flush(peer->link);
    seat_answered(&peer->seat);
}

static void flush_peer(void *id, void *peer, void *unused)
{
    link_flush(((struct peer *)peer)->link);
}

void peers_flush(struct peers *peers)
{
    g_hash_table_foreach(peers->by_id, flush_peer, NULL);
}

void peers_pass_packet(struct peers *peers, peer_id id, struct reader packet)
{
    const struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    if (peer && seat_keeps_up(&peer->seat, NULL))
        link_send_packet(peer->link, packet);
}

void peers_set_patience(struct peers *peers, peer_id id, int64_t patience_ms)
{
    const struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    if (peer)
        link_set_patience(peer->link, patience_ms);
}

struct connection_counts peers_count(const struct peers *peers)
{
    struct connection_counts counts = {peers->moms, g_hash_table_size(peers->by_id) - peers->moms};

    door_count(peers->door, &counts);
    return counts;
}
