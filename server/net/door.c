#include "server/net/door.h"

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/workers.h"
#include "server/net/capacity.h"
#include "server/net/identity.h"
#include "server/net/lookups.h"

#define PATIENCE_MS 30000
#define MUNGE_THREADS 32
#define MUNGE_THREADS_A_SOURCE 4

struct door {
    struct turn *turn;
    const char *server_name;
    struct refusals *refusals;
    const struct door_handlers *handlers;
    void *context;
    struct workers *munge;
    struct lookups *lookups;
    GHashTable *sources; /* by name */
    guint visitors;
    peer_id last_id;
};

struct source {
    char *name;
    GQueue visitors; /* the oldest first */
    /* Those that wait for MUNGE. Proofs go first, so that in a rush handshakes get finished. */
    GQueue greetings;
    GQueue proofs;
    guint with_munge;
};

struct visitor {
    struct door *door;
    struct source *source;
    struct spot presence;
    struct link *link; /* NULL once it has left; a worker may still have the handshake */
    struct handshake *handshake;
    struct inquiry inquiry; /* whose spot is also its place in a line for MUNGE */
    uint32_t frame_id;      /* of the frame that is being answered */
    bool is_answered;       /* its hello is */
    bool with_munge;
};

static void free_source(void *data)
{
    g_free(((struct source *)data)->name);
    g_free(data);
}

static void release(struct visitor *visitor)
{
    const struct source *source = visitor->source;

    if (!source->visitors.length && !source->with_munge)
        g_hash_table_remove(visitor->door->sources, source->name);
    handshake_free(visitor->handshake);
    g_free(visitor);
}

static void leave(struct visitor *visitor)
{
    g_clear_pointer(&visitor->link, link_free);
    spot_leave(&visitor->inquiry.spot);
    spot_leave(&visitor->presence);
    visitor->door->visitors--;
    if (!visitor->with_munge)
        release(visitor);
}

static void turn_away(struct visitor *visitor, const GError *error)
{
    refusals_log(visitor->door->refusals, error, "refused a connection from %s",
                 visitor->source->name);
    link_send_parting(visitor->link, visitor->frame_id, error);
    leave(visitor);
}

static void reply(struct visitor *visitor, struct link *link, enum message_type type,
                  const void *result)
{
    g_autoptr(GBytes) payload = reply_encode(type, NULL, result);

    link_send(link, MSG_REPLY, visitor->frame_id, payload);
    visitor->frame_id = 0;
}

static void on_identified(void *context)
{
    struct visitor *visitor = context;
    const struct door *door = visitor->door;
    struct handshake *handshake = visitor->handshake;

    if (handshake->error
        || !door->handlers->let_in(door->context, visitor->link, &handshake->caller,
                                   &handshake->error)) {
        turn_away(visitor, handshake->error);
        return;
    }

    struct link *link = g_steal_pointer(&visitor->link);

    reply(visitor, link, MSG_PROOF, &(struct welcome){(char *)door->server_name});
    link_pause(link, false);
    leave(visitor);
}

static void work_on_step(void *task)
{
    struct visitor *visitor = task;

    (visitor->is_answered ? handshake_check_proof : handshake_answer)(visitor->handshake);
}

static void conclude_step(struct visitor *visitor)
{
    if (visitor->handshake->error) {
        turn_away(visitor, visitor->handshake->error);
    } else if (visitor->is_answered) {
        lookups_identify(visitor->door->lookups, &visitor->inquiry);
    } else {
        visitor->is_answered = true;
        reply(visitor, visitor->link, MSG_HELLO, &visitor->handshake->answer);
        link_set_channel(visitor->link, &visitor->handshake->channel);
        link_pause(visitor->link, false);
    }
}

static struct visitor *next_for_munge(struct source *source)
{
    return g_queue_peek_head(&source->proofs) ?: g_queue_peek_head(&source->greetings);
}

static void after_munge(void *task);

static void send_to_munge(struct source *source)
{
    for (struct visitor *visitor;
         source->with_munge < MUNGE_THREADS_A_SOURCE && (visitor = next_for_munge(source));) {
        spot_leave(&visitor->inquiry.spot);
        visitor->with_munge = true;
        source->with_munge++;
        workers_run(visitor->door->munge, work_on_step, after_munge, visitor);
    }
}

static void after_munge(void *task)
{
    struct visitor *visitor = task;
    struct source *source = visitor->source;

    turn_note_event(visitor->door->turn);
    /* A munged that hangs takes seconds to give up on. The rest of the line would not stay so long,
     * and never hear why. */
    while (visitor->handshake->munge_has_failed && next_for_munge(source))
        turn_away(next_for_munge(source), visitor->handshake->error);
    visitor->with_munge = false;
    source->with_munge--;
    send_to_munge(source);
    (visitor->link ? conclude_step : release)(visitor);
}

static bool read_step(struct visitor *visitor, const struct frame *frame, GError **error)
{
    struct handshake *handshake = visitor->handshake;
    struct reader payload = frame->payload;
    bool is_read =
        visitor->is_answered
            ? frame->type == MSG_PROOF && codec_read(&payload, CODEC(proof), &handshake->response)
            : frame->type == MSG_HELLO && codec_read(&payload, CODEC(hello), &handshake->greeting);

    return is_read
        || refuse(error, PBSE_PROTOCOL, "A connection must begin with a hello and a proof");
}

static void on_frame(void *context, const struct frame *frame)
{
    struct visitor *visitor = context;
    struct source *source = visitor->source;

    visitor->frame_id = frame->id;
    link_pause(visitor->link, visitor->is_answered || handshake_is_over_tcp(visitor->handshake));
    if (!read_step(visitor, frame, &visitor->handshake->error)) {
        conclude_step(visitor);
    } else if (handshake_is_over_tcp(visitor->handshake)) {
        spot_join(&visitor->inquiry.spot,
                  visitor->is_answered ? &source->proofs : &source->greetings, visitor);
        send_to_munge(source);
    } else {
        work_on_step(visitor);
        conclude_step(visitor);
    }
}

static void on_close(void *visitor, const char *why)
{
    leave(visitor);
}

static struct source *source_of(struct door *door, const struct handshake *handshake)
{
    g_autofree char *name = handshake_is_over_tcp(handshake)
                              ? identity_address_text(&handshake->address)
                              : g_strdup_printf("uid %u on this host", handshake->caller.uid);
    struct source *source = g_hash_table_lookup(door->sources, name);

    if (!source) {
        source = g_memdup2(&(struct source){g_steal_pointer(&name)}, sizeof *source);
        g_hash_table_insert(door->sources, source->name, source);
    }
    return source;
}

static peer_id oldest_id(struct source *source)
{
    return ((const struct visitor *)g_queue_peek_head(&source->visitors))->handshake->caller.peer;
}

/* NULL if nobody is at the door. */
static struct source *most_crowded(const struct door *door)
{
    struct source *most = NULL;
    struct source *each;
    GHashTableIter sources;

    g_hash_table_iter_init(&sources, door->sources);
    while (g_hash_table_iter_next(&sources, NULL, (void **)&each))
        if (each->visitors.length
            && (!most || each->visitors.length > most->visitors.length
                || (each->visitors.length == most->visitors.length
                    && oldest_id(each) < oldest_id(most))))
            most = each;
    return most;
}

static void make_way(struct door *door, struct source *source)
{
    struct capacity capacity = capacity_now();
    g_autoptr(GError) error = NULL;

    if (source->visitors.length > capacity.unproven) {
        refuse(&error, PBSE_NOCONNECTS,
               "At most %u connections from %s may be in the handshake at once, and this was the "
               "oldest",
               capacity.unproven, source->name);
    } else if (door->visitors + door->handlers->count_inside(door->context) > capacity.all) {
        source = most_crowded(door);
        refuse(&error, PBSE_NOCONNECTS,
               "The server has descriptors for %u connections, and all are taken. An administrator "
               "can raise its limit on open files",
               capacity.all);
    }
    if (error)
        turn_away(g_queue_peek_head(&source->visitors), error);
}

void door_receive(struct door *door, int socket)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    struct handshake *handshake = handshake_new(socket, ++door->last_id);

    if (!handshake) {
        fd_close(socket);
        return;
    }

    struct visitor *visitor = g_new(struct visitor, 1);

    *visitor = (struct visitor){
        door,
        source_of(door, handshake),
        .link = link_new(door->turn->loop, socket, &handlers, visitor),
        .handshake = handshake,
        .inquiry = {.handshake = handshake, .done = on_identified, .context = visitor},
    };
    link_set_turn(visitor->link, door->turn);
    link_set_frame_limit(visitor->link, FRAME_LIMIT_HANDSHAKE);
    link_set_patience(visitor->link, PATIENCE_MS);
    spot_join(&visitor->presence, &visitor->source->visitors, visitor);
    door->visitors++;
    make_way(door, visitor->source);
}

struct door *door_new(struct turn *turn, const char *server_name, struct refusals *refusals,
                      const struct door_handlers *handlers, void *context)
{
    struct door door = {
        turn,
        server_name,
        refusals,
        handlers,
        context,
        workers_new(turn->loop, MUNGE_THREADS),
        lookups_new(turn->loop),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_source),
    };

    return g_memdup2(&door, sizeof door);
}

void door_count(const struct door *door, struct connection_counts *counts)
{
    counts->handshakes = door->visitors;
    counts->accepted = door->last_id;
}

void door_free(struct door *door)
{
    g_autoptr(GPtrArray) visitors = g_ptr_array_new();
    struct source *source;
    GHashTableIter sources;

    g_hash_table_iter_init(&sources, door->sources);
    while (g_hash_table_iter_next(&sources, NULL, (void **)&source))
        for (const GList *at = source->visitors.head; at; at = at->next)
            g_ptr_array_add(visitors, at->data);
    for (guint i = 0; i < visitors->len; i++)
        leave(visitors->pdata[i]);
    workers_free(door->munge);
    lookups_free(door->lookups);
    g_hash_table_unref(door->sources);
    g_free(door);
}
