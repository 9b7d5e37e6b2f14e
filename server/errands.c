#include "server/errands.h"

#include "lib/base/workers.h"

struct errand {
    struct outgoing message;
    uid_t uid;
    GBytes *payload;
};

struct errands {
    struct peers *peers;
    struct workers *thread;
    GPtrArray *waiting;
    struct errand *current; /* the thread's */
};

static void free_errand(void *data)
{
    struct errand *errand = data;

    errand->message.composer->free(errand->message.draft);
    g_bytes_unref(errand->payload);
    g_free(errand);
}

struct errands *errands_new(struct event_base *loop, struct peers *peers)
{
    struct errands errands = {peers, workers_new(loop, 1),
                              g_ptr_array_new_with_free_func(free_errand)};

    return g_memdup2(&errands, sizeof errands);
}

static void abandon(const struct errand *errand)
{
    errand->message.composer->abandon(errand->message.draft);
}

static void compose(void *task)
{
    struct errand *errand = ((struct errands *)task)->current;

    errand->payload = outgoing_payload(&errand->message);
}

static void send_to_the_back(GPtrArray *waiting, uid_t uid)
{
    for (guint at = 0, left = waiting->len; left > 0; left--)
        if (((const struct errand *)waiting->pdata[at])->uid == uid)
            g_ptr_array_add(waiting, g_ptr_array_steal_index(waiting, at));
        else
            at++;
}

static void start_next(struct errands *errands);

static void answer(void *task)
{
    struct errands *errands = task;
    struct errand *errand = g_steal_pointer(&errands->current);

    peers_reply_now(errands->peers, errand->message.peer, errand->message.id, errand->payload);
    send_to_the_back(errands->waiting, errand->uid);
    free_errand(errand);
    start_next(errands);
}

static void start_next(struct errands *errands)
{
    if (errands->current || !errands->waiting->len)
        return;
    errands->current = g_ptr_array_steal_index(errands->waiting, 0);
    workers_run(errands->thread, compose, answer, errands);
}

void errands_add(struct errands *errands, struct outgoing *message)
{
    const struct caller *caller = peers_caller(errands->peers, message->peer);

    if (!caller || !message->id)
        return;
    g_ptr_array_add(errands->waiting,
                    g_memdup2(&(struct errand){*message, caller->uid}, sizeof(struct errand)));
    message->composer = NULL;
    start_next(errands);
}

void errands_abandon(struct errands *errands, peer_id peer)
{
    for (guint i = errands->waiting->len; i-- > 0;)
        if (((const struct errand *)errands->waiting->pdata[i])->message.peer == peer)
            g_ptr_array_remove_index(errands->waiting, i);
    if (errands->current && errands->current->message.peer == peer)
        abandon(errands->current);
}

void errands_free(struct errands *errands)
{
    g_ptr_array_set_size(errands->waiting, 0);
    if (errands->current)
        abandon(errands->current);
    workers_free(errands->thread);
    g_ptr_array_unref(errands->waiting);
    g_free(errands);
}
