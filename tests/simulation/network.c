/* Sockets. A real one loses frames only by losing all that follow, and so do these. */
#include "tests/simulation/simulation.h"

#define LONGEST_DELAY_MS 4000

struct posting {
    uint32_t type;
    uint32_t id;
    GBytes *payload;
    int64_t due_ms;
};

static void free_posting(void *posting)
{
    g_bytes_unref(((struct posting *)posting)->payload);
    g_free(posting);
}

static void await_first(struct pipe *pipe)
{
    const struct posting *first = g_queue_peek_head(&pipe->frames);

    if (first)
        timer_set(&pipe->timer, first->due_ms - true_ms(pipe->timer.simulation));
    else
        timer_stop(&pipe->timer);
}

static void on_due(void *owner)
{
    struct pipe *pipe = owner;
    struct posting *posting = g_queue_pop_head(&pipe->frames);

    await_first(pipe);
    pipe->deliver(pipe->owner, &(struct frame){posting->type, posting->id, 0,
                                               posting->payload ? reader_of(posting->payload)
                                                                : (struct reader){0}});
    free_posting(posting);
}

void pipe_open(struct simulation *simulation, struct pipe *pipe,
               void (*deliver)(void *owner, const struct frame *frame), void *owner)
{
    *pipe = (struct pipe){timer_new(simulation, on_due, pipe), G_QUEUE_INIT, deliver, owner};
}

void pipe_send(struct pipe *pipe, uint32_t type, uint32_t id, GBytes *payload, int64_t delay_ms)
{
    if (!pipe->owner)
        return;

    struct posting posting = {type, id, payload ? g_bytes_ref(payload) : NULL,
                              true_ms(pipe->timer.simulation) + delay_ms};

    g_queue_push_tail(&pipe->frames, g_memdup2(&posting, sizeof posting));
    if (pipe->frames.length == 1)
        await_first(pipe);
}

static void drop_last(struct pipe *pipe, guint count)
{
    while (count--)
        free_posting(g_queue_pop_tail(&pipe->frames));
    if (!pipe->frames.length)
        timer_stop(&pipe->timer);
}

void pipe_close(struct pipe *pipe)
{
    drop_last(pipe, pipe->frames.length);
    pipe->owner = NULL;
}

void pipe_break(struct pipe *pipe)
{
    drop_last(pipe, (guint)pick(pipe->timer.simulation, 0, pipe->frames.length));
    pipe_send(pipe, 0, 0, NULL, 1);
}

bool pipe_has_orders(const struct pipe *pipe)
{
    for (const GList *each = pipe->frames.head; each; each = each->next)
        if (((const struct posting *)each->data)->type != MSG_REPLY)
            return true;
    return false;
}

struct connection *connection_dial(struct simulation *simulation, enum peer_kind kind,
                                   void (*deliver)(void *owner, const struct frame *frame),
                                   void *owner)
{
    static char *groups[] = {"staff", NULL};

    if (!simulation->head->server)
        return NULL;

    struct connection *connection = keep(simulation, sizeof *connection);

    g_ptr_array_add(simulation->connections, connection);
    connection->caller = (struct caller){
        simulation->connections->len, kind, 1000, "ann", groups, "head", true, true};
    pipe_open(simulation, &connection->up, head_hear, connection);
    pipe_open(simulation, &connection->down, deliver, owner);
    connection->server_patience = timer_new(simulation, head_lose_patience, connection);
    return connection;
}

void connection_cut(struct connection *connection)
{
    connection->up.timer.simulation->happenings[MESSAGES_DROPPED] +=
        connection->up.frames.length + connection->down.frames.length;
    connection->is_cut = true;
    drop_last(&connection->up, connection->up.frames.length);
    drop_last(&connection->down, connection->down.frames.length);
}

void connection_send(struct connection *connection, struct pipe *pipe, uint32_t type, uint32_t id,
                     GBytes *payload)
{
    struct simulation *simulation = pipe->timer.simulation;
    bool is_delayed = simulation->is_stormy && one_in(simulation, 50);

    if (simulation->is_stormy && !connection->is_cut && one_in(simulation, 150)) {
        note(simulation, "connection %d is cut", (int)connection->caller.peer);
        connection_cut(connection);
    }
    if (connection->is_cut) {
        simulation->happenings[MESSAGES_DROPPED]++;
        return;
    }
    simulation->happenings[MESSAGES_DELAYED] += is_delayed;
    pipe_send(pipe, type, id, payload, pick(simulation, 1, is_delayed ? LONGEST_DELAY_MS : 3));
    if (simulation->is_stormy && type && one_in(simulation, 30)) {
        simulation->happenings[MESSAGES_REPEATED]++;
        pipe_send(pipe, type, id, payload, pick(simulation, 1, 100));
    }
}

void connection_hang_up(struct connection *connection)
{
    pipe_close(&connection->down);
    connection_send(connection, &connection->up, 0, 0, NULL);
}
