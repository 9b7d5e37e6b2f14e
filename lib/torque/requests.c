#include "lib/torque/requests.h"

#include <errno.h>
#include <poll.h>

#include "lib/base/error.h"
#include "lib/wire/blocking.h"

struct requests {
    struct inside inside;
    struct channel channel;
    struct switchboard *board;
    gint64 tick_at_us;
    bool lost;
    tm_event_t last_event;
    GHashTable *all;
    GQueue complete;
};

struct request {
    struct requests *requests;
    tm_event_t event;
    struct conduit *conduit;
    struct answer_plan plan;
    int code;
};

static void transmit(void *context, struct place to, struct reader packet)
{
    struct requests *requests = context;
    g_autoptr(GBytes) payload = g_bytes_new_static(packet.data, packet.size);

    requests->lost |=
        !frame_send(requests->inside.socket, &requests->channel, MSG_PACKET, 0, payload, NULL);
}

static void wake(void *context, int64_t delay_ms)
{
    ((struct requests *)context)->tick_at_us = g_get_monotonic_time() + delay_ms * 1000;
}

struct requests *requests_open(const char *path, GError **error)
{
    static const struct switchboard_handlers handlers = {transmit, wake};
    struct inside inside;

    if (!inside_connect(path, &inside, error)) {
        inside_clear(&inside);
        return NULL;
    }

    struct requests *requests =
        g_memdup2(&(struct requests){inside, .tick_at_us = G_MAXINT64}, sizeof *requests);

    requests->board =
        switchboard_new(&inside.location.run, inside.location.own, &handlers, requests);
    requests->all = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    return requests;
}

void requests_close(struct requests *requests)
{
    switchboard_free(requests->board);
    g_queue_clear(&requests->complete);
    g_hash_table_unref(requests->all);
    inside_clear(&requests->inside);
    g_free(requests);
}

const struct inside *requests_inside(const struct requests *requests)
{
    return &requests->inside;
}

static void complete(struct request *request, int code)
{
    request->code = code;
    g_queue_push_tail(&request->requests->complete, request);
}

static int code_for(const GError *error)
{
    return error->code == PBSE_UNKJOBID ? TM_ENOTFOUND
         : error->code == PBSE_PERM     ? TM_EPERM
         : error->code == PBSE_NOSUP    ? TM_ENOTIMPLEMENTED
         : error->code == PBSE_UNKREQ   ? TM_EUNKNOWNCMD
                                        : TM_ESYSTEM;
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    struct request *request = context;
    g_autoptr(GError) error = NULL;

    if (parcel->kind != PARCEL_RESULT)
        return;
    if (result_is_good(parcel, &error) && request->plan.take)
        request->plan.take(&request->plan, parcel);
    conduit_close(request->conduit);
    complete(request, error ? code_for(error) : TM_SUCCESS);
}

static void on_end(void *request)
{
    complete(request, TM_ESYSTEM);
}

int requests_send(struct requests *requests, unsigned node, struct parcel request,
                  struct answer_plan plan, tm_event_t *event)
{
    static const struct conduit_handlers handlers = {on_parcel, on_end};
    g_autofree struct request *sent = g_new(struct request, 1);

    requests->last_event = requests->last_event % G_MAXINT + 1;
    request.kind = PARCEL_OPEN;
    *sent = (struct request){requests, requests->last_event, .plan = plan};
    sent->conduit = conduit_open(requests->board, (struct place){(int)node, 0}, &request, &handlers,
                                 sent, NULL);
    if (!sent->conduit)
        return TM_ESYSTEM;
    *event = sent->event;
    g_hash_table_add(requests->all, g_steal_pointer(&sent));
    return requests->lost ? TM_ENOTCONNECTED : TM_SUCCESS;
}

/* Says whether there was anything to read. */
static bool take_turn(struct requests *requests, bool wait)
{
    gint64 left_ms = (requests->tick_at_us - g_get_monotonic_time()) / 1000;
    int ready = poll(&(struct pollfd){requests->inside.socket, POLLIN}, 1,
                     wait ? (int)CLAMP(left_ms, 0, G_MAXINT) : 0);
    struct frame frame;
    g_autofree uint8_t *bytes =
        ready > 0
            ? frame_receive(requests->inside.socket, &requests->channel, FRAME_LIMIT, &frame, NULL)
            : NULL;

    requests->lost |= ready > 0 && !bytes;
    if (bytes && frame.type == MSG_PACKET)
        switchboard_take(requests->board, frame.payload);
    if (left_ms <= 0) {
        requests->tick_at_us = G_MAXINT64;
        switchboard_tick(requests->board);
    }
    return bytes != NULL;
}

int requests_poll(struct requests *requests, bool wait, tm_event_t *event, int *code)
{
    if (!g_hash_table_size(requests->all))
        return TM_ENOTFOUND;
    while (g_queue_is_empty(&requests->complete) && !requests->lost
           && (take_turn(requests, wait) || wait))
        ;

    struct request *request = g_queue_pop_head(&requests->complete);

    if (!request && requests->lost)
        return TM_ENOTCONNECTED;
    *event = request ? request->event : TM_NULL_EVENT;
    *code = request ? request->code : TM_SUCCESS;
    g_hash_table_remove(requests->all, request);
    return TM_SUCCESS;
}
