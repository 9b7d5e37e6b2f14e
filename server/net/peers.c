#include "server/net/peers.h"

#include <errno.h>
#include <event2/listener.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/workers.h"
#include "server/net/handshake.h"
#include "server/net/identity.h"

#define HANDSHAKE_PATIENCE_MS 30000
#define HANDSHAKE_THREADS 32
#define ACCEPT_PAUSE_MS 100
/* A client that sends requests without reading the replies is held back after this many. */
#define MOST_UNANSWERED 32

struct peers {
    struct event_base *loop;
    const char *server_name;
    const struct peer_handlers *handlers;
    void *context;
    struct workers *workers;
    GPtrArray *listeners;
    struct event *accept_pause;
    GHashTable *by_id;
    peer_id last_id;
};

enum stage {
    AWAITING_HELLO,
    AWAITING_PROOF,
    ESTABLISHED
};

struct peer {
    peer_id id;
    struct peers *peers;
    struct link *link; /* NULL once closed; a worker may still have the handshake */
    struct handshake *handshake;
    enum stage stage;
    bool with_worker;
    uint32_t handshake_id; /* of the frame that is being answered */
    int unanswered;
};

static void release_peer(void *data)
{
    struct peer *peer = data;

    g_clear_pointer(&peer->link, link_free);
    if (peer->with_worker)
        return;
    handshake_free(peer->handshake);
    g_free(peer);
}

static void close_peer(struct peer *peer)
{
    struct peers *peers = peer->peers;

    if (peer->stage == ESTABLISHED)
        peers->handlers->on_gone(peers->context, peer->id);
    g_hash_table_remove(peers->by_id, &peer->id);
}

static void on_close(void *context, const char *why)
{
    struct peer *peer = context;

    if (peer->stage == ESTABLISHED && peer->handshake->caller.kind == PEER_NODE)
        log_line("lost a mom on %s: %s", peer->handshake->caller.host, why);
    close_peer(peer);
}

static void turn_away(struct peer *peer)
{
    const struct handshake *handshake = peer->handshake;
    g_autoptr(GBytes) reply = reply_encode_error(handshake->error);
    g_autofree char *from =
        handshake_is_over_tcp(handshake) ? identity_address_text(&handshake->address) : NULL;

    log_failure(handshake->error, "refused a connection from %s", from ?: "this host");
    link_send(peer->link, MSG_REPLY, peer->handshake_id, reply);
    link_finish(peer->link);
}

static void conclude_step(struct peer *peer)
{
    struct handshake *handshake = peer->handshake;
    bool first = peer->stage == AWAITING_HELLO;

    if (handshake->error) {
        turn_away(peer);
        return;
    }

    g_autoptr(GBytes) reply =
        first ? reply_encode(MSG_HELLO, NULL, &handshake->answer)
              : reply_encode(MSG_PROOF, NULL, &(struct welcome){(char *)peer->peers->server_name});

    link_send(peer->link, MSG_REPLY, peer->handshake_id, reply);
    peer->stage = first ? AWAITING_PROOF : ESTABLISHED;
    if (first) {
        link_set_channel(peer->link, &handshake->channel);
        return;
    }
    link_set_frame_limit(peer->link, FRAME_LIMIT);
    if (handshake->caller.kind == PEER_CLIENT)
        link_set_patience(peer->link, 0);
}

static void work_on_step(void *task)
{
    struct peer *peer = task;

    (peer->stage == AWAITING_HELLO ? handshake_answer : handshake_identify)(peer->handshake);
}

static void after_worker(void *task)
{
    struct peer *peer = task;

    peer->with_worker = false;
    if (!peer->link) {
        release_peer(peer);
        return;
    }
    conclude_step(peer);
    link_pause(peer->link, false);
}

static void take_step(struct peer *peer, const struct frame *frame)
{
    struct handshake *handshake = peer->handshake;
    bool first = peer->stage == AWAITING_HELLO;
    struct reader payload = frame->payload;

    peer->handshake_id = frame->id;
    if (frame->type != (first ? MSG_HELLO : MSG_PROOF)
        || !(first ? codec_read(&payload, CODEC(hello), &handshake->greeting)
                   : codec_read(&payload, CODEC(proof), &handshake->response))) {
        refuse(&handshake->error, PBSE_PROTOCOL,
               "A connection must begin with a hello and a proof");
        turn_away(peer);
    } else if (first && !handshake_is_over_tcp(handshake)) {
        handshake_answer(handshake);
        conclude_step(peer);
    } else {
        peer->with_worker = true;
        link_pause(peer->link, true);
        workers_run(peer->peers->workers, work_on_step, after_worker, peer);
    }
}

/* A node's link is never held back: its mom may be waiting for us to read before it reads. */
static void count_unanswered(struct peer *peer, int step)
{
    peer->unanswered += step;
    if (peer->handshake->caller.kind == PEER_CLIENT)
        link_pause(peer->link, peer->unanswered >= MOST_UNANSWERED);
}

static void on_frame(void *context, const struct frame *frame)
{
    struct peer *peer = context;

    if (peer->stage != ESTABLISHED) {
        take_step(peer, frame);
        return;
    }
    if (frame->type == MSG_PACKET)
        peer->peers->handlers->on_packet(peer->peers->context, &peer->handshake->caller,
                                         frame->payload);
    if (frame->type == MSG_REPLY || frame->type == MSG_PACKET)
        return;
    link_throttle(peer->link, peer->handshake->caller.kind == PEER_CLIENT);
    count_unanswered(peer, frame->id != 0);
    peer->peers->handlers->on_request(peer->peers->context, &peer->handshake->caller, frame);
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t socket,
                      struct sockaddr *address, int size, void *context)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    struct peers *peers = context;
    struct handshake *handshake = handshake_new(socket, ++peers->last_id);

    if (!handshake) {
        fd_close(socket);
        return;
    }

    struct peer *peer =
        g_memdup2(&(struct peer){peers->last_id, peers, .handshake = handshake}, sizeof *peer);

    peer->link = link_new(peers->loop, socket, &handlers, peer);
    link_set_frame_limit(peer->link, FRAME_LIMIT_HANDSHAKE);
    link_set_patience(peer->link, HANDSHAKE_PATIENCE_MS);
    g_hash_table_insert(peers->by_id, &peer->id, peer);
}

/* Out of descriptors, a listener stays readable, and would spin the loop. */
static void on_accept_error(struct evconnlistener *listener, void *context)
{
    struct peers *peers = context;

    log_line("cannot accept a connection: %s", g_strerror(errno));
    evconnlistener_disable(listener);
    timer_start(peers->accept_pause, ACCEPT_PAUSE_MS);
}

static void resume_accepting(evutil_socket_t unused, short what, void *context)
{
    const struct peers *peers = context;

    for (guint i = 0; i < peers->listeners->len; i++)
        evconnlistener_enable(peers->listeners->pdata[i]);
}

struct peers *peers_new(struct event_base *loop, const char *server_name,
                        const struct peer_handlers *handlers, void *context)
{
    struct peers *peers = g_new(struct peers, 1);

    *peers = (struct peers){
        loop,
        server_name,
        handlers,
        context,
        .workers = workers_new(loop, HANDSHAKE_THREADS),
        .listeners = g_ptr_array_new_with_free_func((GDestroyNotify)evconnlistener_free),
        .accept_pause = evtimer_new(loop, resume_accepting, peers),
        .by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, release_peer),
    };
    return peers;
}

void peers_free(struct peers *peers)
{
    g_ptr_array_unref(peers->listeners);
    g_hash_table_unref(peers->by_id);
    workers_free(peers->workers);
    event_free(peers->accept_pause);
    g_free(peers);
}

void peers_listen(struct peers *peers, int listener)
{
    struct evconnlistener *events = evconnlistener_new(
        peers->loop, on_accept, peers, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC, 0, listener);

    evconnlistener_set_error_cb(events, on_accept_error);
    g_ptr_array_add(peers->listeners, events);
}

void peers_deliver(struct peers *peers, const struct outgoing *message)
{
    struct peer *peer = g_hash_table_lookup(peers->by_id, &message->peer);

    if (!peer)
        return;
    if (!message->type) {
        close_peer(peer);
        return;
    }

    g_autoptr(GBytes) payload = outgoing_payload(message);

    if (payload)
        link_send(peer->link, message->type, message->id, payload);
    if (message->type == MSG_REPLY && message->id)
        count_unanswered(peer, -1);
}

void peers_reply_now(struct peers *peers, peer_id id, uint32_t request, GBytes *reply)
{
    struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    if (!peer || !request)
        return;
    link_send(peer->link, MSG_REPLY, request, reply);
    link_flush(peer->link);
    count_unanswered(peer, -1);
}

static void flush_peer(void *id, void *peer, void *unused)
{
    if (((struct peer *)peer)->link)
        link_flush(((struct peer *)peer)->link);
}

void peers_flush(struct peers *peers)
{
    g_hash_table_foreach(peers->by_id, flush_peer, NULL);
}

void peers_pass_packet(struct peers *peers, peer_id id, struct reader packet)
{
    const struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    if (peer)
        link_send_packet(peer->link, packet);
}

void peers_set_patience(struct peers *peers, peer_id id, int64_t patience_ms)
{
    const struct peer *peer = g_hash_table_lookup(peers->by_id, &id);

    if (peer)
        link_set_patience(peer->link, patience_ms);
}
