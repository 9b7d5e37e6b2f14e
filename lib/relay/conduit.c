#include "lib/relay/conduit.h"

#include "lib/base/error.h"

/* An acknowledgement waits this long for a parcel to travel with. */
#define ACK_DELAY_MS 10
#define FIRST_PROBE_MS 50
#define LONGEST_PROBE_MS 1000
/* An idle conduit is probed too: that is how it learns that its other side is gone. */
#define IDLE_PROBE_MS 5000
#define HEADER_ROOM 4096
/* These bound what a peer that breaks the rules can make us hold. */
#define MOST_CONDUITS 65536
#define MOST_BYTES_OF_ONE (4 << 20)
#define MOST_BYTES_TO_OPEN (16 << 20)
#define PARCEL_OVERHEAD_BYTES 96

struct switchboard {
    struct run_id run;
    struct place own;
    const struct switchboard_handlers *handlers;
    void *context;
    GHashTable *conduits;
    unsigned last_number;
    guint finishing;
    size_t held_bytes;
    int64_t wake_at_ms;
};

struct conduit_key {
    struct place peer;
    unsigned number;
};

struct conduit {
    struct conduit_key key;
    struct switchboard *board;
    const struct conduit_handlers *handlers; /* NULL once it is finishing */
    void *context;
    GQueue unacknowledged; /* encoded parcels; the first is number `acknowledged` */
    size_t held_bytes;
    uint64_t acknowledged;
    uint64_t received;
    bool finishing;
    int64_t ack_at_ms; /* INT64_MAX while none is owed */
    int64_t probe_at_ms;
    int64_t probe_delay_ms;
};

static int64_t now_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

static guint hash_key(const void *data)
{
    const struct conduit_key *key = data;

    return ((guint)key->peer.node * 31 + (guint)key->peer.port) * 1000003 + key->number;
}

static gboolean keys_equal(const void *a, const void *b)
{
    const struct conduit_key *x = a;
    const struct conduit_key *y = b;

    return x->peer.node == y->peer.node && x->peer.port == y->peer.port && x->number == y->number;
}

static void wake_by(struct switchboard *board, int64_t when_ms)
{
    if (when_ms >= board->wake_at_ms)
        return;
    board->wake_at_ms = when_ms;
    board->handlers->wake(board->context, when_ms - now_ms());
}

static void probe_after(struct conduit *conduit, int64_t delay_ms)
{
    conduit->probe_delay_ms = delay_ms;
    conduit->probe_at_ms = now_ms() + delay_ms;
    wake_by(conduit->board, conduit->probe_at_ms);
}

static void transmit(struct conduit *conduit, enum packet_kind kind, uint64_t sequence,
                     GBytes *parcel)
{
    const struct switchboard *board = conduit->board;
    struct packet packet = {board->run, board->own, conduit->key.peer, conduit->key.number,
                            kind,       sequence,   conduit->received};
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    codec_append(bytes, CODEC(packet), &packet);
    if (parcel)
        g_byte_array_append(bytes, g_bytes_get_data(parcel, NULL), (guint)g_bytes_get_size(parcel));
    conduit->ack_at_ms = INT64_MAX;
    board->handlers->transmit(board->context, packet.to, (struct reader){bytes->data, bytes->len});
}

static uint64_t sent_count(const struct conduit *conduit)
{
    return conduit->acknowledged + conduit->unacknowledged.length;
}

static void count_held(struct conduit *conduit, GBytes *parcel, int sign)
{
    size_t change = (size_t)sign * (g_bytes_get_size(parcel) + PARCEL_OVERHEAD_BYTES);

    conduit->held_bytes += change;
    conduit->board->held_bytes += change;
}

static void post(struct conduit *conduit, GBytes *parcel)
{
    if (g_queue_is_empty(&conduit->unacknowledged))
        probe_after(conduit, FIRST_PROBE_MS);
    transmit(conduit, PACKET_PARCEL, sent_count(conduit), parcel);
    count_held(conduit, parcel, +1);
    g_queue_push_tail(&conduit->unacknowledged, parcel);
}

static void free_conduit(void *data)
{
    struct conduit *conduit = data;

    conduit->board->held_bytes -= conduit->held_bytes;
    conduit->board->finishing -= conduit->finishing;
    g_queue_clear_full(&conduit->unacknowledged, (GDestroyNotify)g_bytes_unref);
    g_free(conduit);
}

static struct conduit *add_conduit(struct switchboard *board, struct conduit_key key)
{
    struct conduit *conduit =
        g_memdup2(&(struct conduit){key, board, .ack_at_ms = INT64_MAX}, sizeof *conduit);

    g_hash_table_insert(board->conduits, &conduit->key, conduit);
    probe_after(conduit, IDLE_PROBE_MS);
    return conduit;
}

struct switchboard *switchboard_new(const struct run_id *run, struct place own,
                                    const struct switchboard_handlers *handlers, void *context)
{
    struct switchboard board = {
        {run->incarnation, g_strdup(run->job_id), run->number},
        own,
        handlers,
        context,
        g_hash_table_new_full(hash_key, keys_equal, NULL, free_conduit),
        .wake_at_ms = INT64_MAX,
    };

    return g_memdup2(&board, sizeof board);
}

static void send_reset(void *key, void *conduit, void *unused)
{
    transmit(conduit, PACKET_RESET, 0, NULL);
}

void switchboard_free(struct switchboard *board)
{
    g_hash_table_foreach(board->conduits, send_reset, NULL);
    g_hash_table_unref(board->conduits);
    g_free(board->run.job_id);
    g_free(board);
}

static void end_conduit(struct conduit *conduit)
{
    const struct conduit_handlers *handlers = conduit->handlers;
    void *context = conduit->context;

    g_hash_table_remove(conduit->board->conduits, &conduit->key);
    if (handlers)
        handlers->on_end(context);
}

static void take_acknowledgement(struct conduit *conduit, uint64_t received)
{
    if (received <= conduit->acknowledged)
        return;
    for (; conduit->acknowledged < received; conduit->acknowledged++) {
        g_autoptr(GBytes) parcel = g_queue_pop_head(&conduit->unacknowledged);

        count_held(conduit, parcel, -1);
    }
    probe_after(conduit, conduit->unacknowledged.length ? FIRST_PROBE_MS : IDLE_PROBE_MS);
}

static void send_again(struct conduit *conduit)
{
    uint64_t sequence = conduit->acknowledged;

    for (const GList *each = conduit->unacknowledged.head; each; each = each->next)
        transmit(conduit, PACKET_PARCEL, sequence++, each->data);
}

static void count_parcel(struct conduit *conduit)
{
    conduit->received++;
    conduit->ack_at_ms = MIN(conduit->ack_at_ms, now_ms() + ACK_DELAY_MS);
    wake_by(conduit->board, conduit->ack_at_ms);
}

static void take_parcel(struct conduit *conduit, const struct packet *packet, struct reader rest)
{
    g_auto(parcel) parcel = {0};

    if (packet->sequence != conduit->received)
        return;
    count_parcel(conduit);
    /* One of a kind that only a later version knows is passed over. */
    if (conduit->handlers && codec_read(&rest, CODEC(parcel), &parcel))
        conduit->handlers->on_parcel(conduit->context, &parcel);
}

/* An opener that has heard nothing yet may only have lost its first parcel. So one that comes while
 * too much is unacknowledged can be dropped, and is sent again. */
static void receive_from_stranger(struct switchboard *board, const struct packet *packet,
                                  struct reader rest)
{
    struct conduit nobody = {{packet->from, packet->conduit}, board};
    bool welcome = board->handlers->on_open && !packet->received
                && g_hash_table_size(board->conduits) < MOST_CONDUITS;
    g_auto(parcel) request = {0};

    if (packet->kind == PACKET_RESET)
        return;
    if (!welcome) {
        transmit(&nobody, PACKET_RESET, 0, NULL);
    } else if (packet->kind == PACKET_PROBE) {
        transmit(&nobody, PACKET_ECHO, packet->sequence, NULL);
    } else if (packet->kind == PACKET_PARCEL && packet->sequence == 0
               && board->held_bytes < MOST_BYTES_TO_OPEN) {
        struct conduit *conduit = add_conduit(board, nobody.key);

        count_parcel(conduit);
        if (codec_read(&rest, CODEC(parcel), &request) && request.kind == PARCEL_OPEN)
            board->handlers->on_open(board->context, conduit, &request);
        else
            conduit_close(conduit);
    }
}

static bool is_broken_by(const struct conduit *conduit, const struct packet *packet)
{
    return packet->kind == PACKET_RESET || packet->received > sent_count(conduit)
        || (packet->kind == PACKET_ECHO && packet->received < conduit->acknowledged)
        || conduit->held_bytes > MOST_BYTES_OF_ONE;
}

void switchboard_receive(struct switchboard *board, const struct packet *packet, struct reader rest)
{
    struct conduit *conduit =
        g_hash_table_lookup(board->conduits, &(struct conduit_key){packet->from, packet->conduit});

    if (!conduit) {
        receive_from_stranger(board, packet, rest);
        return;
    }
    if (is_broken_by(conduit, packet)) {
        end_conduit(conduit);
        return;
    }
    take_acknowledgement(conduit, packet->received);
    if (conduit->finishing && g_queue_is_empty(&conduit->unacknowledged))
        end_conduit(conduit);
    else if (packet->kind == PACKET_PROBE)
        transmit(conduit, PACKET_ECHO, packet->sequence, NULL);
    else if (packet->kind == PACKET_ECHO && packet->received < packet->sequence)
        send_again(conduit);
    else if (packet->kind == PACKET_PARCEL)
        take_parcel(conduit, packet, rest);
}

void switchboard_take(struct switchboard *board, struct reader packet)
{
    g_auto(Packet) header = {0};

    if (packet_read(&packet, &header) && run_id_equal(&header.run, &board->run))
        switchboard_receive(board, &header, packet);
}

static void tick_conduit(void *key, void *data, void *now)
{
    struct conduit *conduit = data;

    if (conduit->probe_at_ms <= *(int64_t *)now) {
        transmit(conduit, PACKET_PROBE, sent_count(conduit), NULL);
        probe_after(conduit, conduit->unacknowledged.length
                                 ? MIN(2 * conduit->probe_delay_ms, LONGEST_PROBE_MS)
                                 : IDLE_PROBE_MS);
    } else if (conduit->ack_at_ms <= *(int64_t *)now) {
        transmit(conduit, PACKET_ACK, 0, NULL);
    }
    wake_by(conduit->board, MIN(conduit->ack_at_ms, conduit->probe_at_ms));
}

/* What is nearly due is done too, so that many conduits share a tick. */
void switchboard_tick(struct switchboard *board)
{
    int64_t soon_ms = now_ms() + ACK_DELAY_MS;

    board->wake_at_ms = INT64_MAX;
    g_hash_table_foreach(board->conduits, tick_conduit, &soon_ms);
}

static void probe_soon(void *key, void *conduit, void *unused)
{
    probe_after(conduit, ACK_DELAY_MS);
}

void switchboard_resume(struct switchboard *board)
{
    g_hash_table_foreach(board->conduits, probe_soon, NULL);
}

/* A handler may close other conduits, so they are looked up one by one. */
void switchboard_lose(struct switchboard *board, struct place peer)
{
    g_autoptr(GArray) lost = g_array_new(FALSE, FALSE, sizeof(struct conduit_key));
    GHashTableIter each;
    struct conduit_key *key;

    g_hash_table_iter_init(&each, board->conduits);
    while (g_hash_table_iter_next(&each, (void **)&key, NULL))
        if (key->peer.node == peer.node && key->peer.port == peer.port)
            g_array_append_val(lost, *key);
    for (guint i = 0; i < lost->len; i++) {
        struct conduit *conduit =
            g_hash_table_lookup(board->conduits, &g_array_index(lost, struct conduit_key, i));

        if (conduit)
            end_conduit(conduit);
    }
}

bool switchboard_owes_results(const struct switchboard *board)
{
    return board->finishing > 0;
}

struct conduit *conduit_open(struct switchboard *board, struct place to,
                             const struct parcel *request, const struct conduit_handlers *handlers,
                             void *context, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    if (!codec_append(bytes, CODEC(parcel), request) || bytes->len > PACKET_LIMIT - HEADER_ROOM) {
        fail(error, PBSE_IVALREQ, "the arguments and variables come to more than %d KiB",
             (PACKET_LIMIT - HEADER_ROOM) >> 10);
        return NULL;
    }

    struct conduit *conduit = add_conduit(board, (struct conduit_key){to, ++board->last_number});

    conduit_set_handlers(conduit, handlers, context);
    post(conduit, g_byte_array_free_to_bytes(g_steal_pointer(&bytes)));
    return conduit;
}

void conduit_set_handlers(struct conduit *conduit, const struct conduit_handlers *handlers,
                          void *context)
{
    conduit->handlers = handlers;
    conduit->context = context;
}

struct place conduit_peer(const struct conduit *conduit)
{
    return conduit->key.peer;
}

void conduit_send(struct conduit *conduit, const struct parcel *content)
{
    post(conduit, codec_encode(CODEC(parcel), content));
}

void conduit_finish(struct conduit *conduit, struct parcel result)
{
    result.kind = PARCEL_RESULT;
    conduit_send(conduit, &result);
    conduit->handlers = NULL;
    conduit->finishing = true;
    conduit->board->finishing++;
}

void conduit_refuse(struct conduit *conduit, const GError *error)
{
    g_auto(Attrs) details = {0};

    attrs_set_number(&details, RESULT_CODE, error->code);
    attrs_setf(&details, RESULT_MESSAGE, "%.4000s", error->message);
    conduit_finish(conduit, (struct parcel){.details = details});
}

void conduit_close(struct conduit *conduit)
{
    transmit(conduit, PACKET_RESET, 0, NULL);
    g_hash_table_remove(conduit->board->conduits, &conduit->key);
}

bool result_is_good(const struct parcel *result, GError **error)
{
    const char *message = attrs_get(&result->details, RESULT_MESSAGE);

    return !message
        || fail(error, (int)attrs_get_number(&result->details, RESULT_CODE, PBSE_SYSTEM), "%s",
                message);
}

bool packet_read(struct reader *payload, struct packet *head)
{
    return payload->size <= PACKET_LIMIT && codec_read(payload, CODEC(packet), head);
}

GBytes *packet_bounce(const struct packet *stray)
{
    struct packet reset = {stray->run, stray->to, stray->from, stray->conduit, PACKET_RESET};

    return stray->kind == PACKET_RESET ? NULL : codec_encode(CODEC(packet), &reset);
}
