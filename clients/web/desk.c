#include "clients/web/desk.h"

#include "lib/base/error.h"
#include "lib/base/workers.h"

#define THREADS 4
#define MOST_UNANSWERED 1024

struct desk {
    struct feed *feed;
    struct forecaster *forecaster;
    struct workers *workers;
    GAsyncQueue *clients; /* one for each thread */
    GHashTable *orders;   /* by key */
    guint unanswered;
};

struct order {
    struct desk *desk;
    char *key;
    const struct maker *maker;
    char *name;
    struct attrs parameters;
    GPtrArray *requests; /* only the loop's thread touches them */
    struct reply reply;
};

/* The feed waits for the server, and requests are refused meanwhile. */
static struct client *impatient_client(const char *server, GError **error)
{
    struct client *client = client_new(server, error);

    if (client)
        client_set_patience(client, 0);
    return client;
}

struct desk *desk_new(struct event_base *loop, struct feed *feed, const char *server,
                      GError **error)
{
    g_autoptr(GAsyncQueue) clients = g_async_queue_new_full((GDestroyNotify)client_free);

    for (int i = 0; i <= THREADS; i++) {
        struct client *client = impatient_client(server, error);

        if (!client)
            return NULL;
        g_async_queue_push(clients, client);
    }

    struct desk desk = {feed, forecaster_start(feed, g_async_queue_pop(clients)),
                        workers_new(loop, THREADS), g_async_queue_ref(clients),
                        g_hash_table_new(g_str_hash, g_str_equal)};

    return g_memdup2(&desk, sizeof desk);
}

static void make(void *task)
{
    struct order *order = task;
    const struct maker *maker = order->maker;
    struct view view = {order->desk->feed, order->desk->forecaster,
                        g_async_queue_pop(order->desk->clients), order->name, &order->parameters};
    g_autoptr(GError) error = NULL;

    if (maker->document) {
        json_t *document = maker->document(&view, &error);

        order->reply = document ? reply_of_json(document) : reply_of_error(error);
    } else {
        order->reply = reply_of_text(maker->text_type, maker->text(&view));
    }
    g_async_queue_push(order->desk->clients, view.client);
}

/* A request outlasts its connection until it is answered. */
static void deliver(void *task)
{
    struct order *order = task;

    g_hash_table_remove(order->desk->orders, order->key);
    order->desk->unanswered -= order->requests->len;
    for (guint i = 0; i < order->requests->len; i++)
        reply_send(order->requests->pdata[i], &order->reply);
    g_bytes_unref(order->reply.body);
    g_ptr_array_unref(order->requests);
    attrs_clear(&order->parameters);
    g_free(order->name);
    g_free(order->key);
    g_free(order);
}

void desk_serve(struct desk *desk, struct evhttp_request *request, const struct maker *maker,
                const char *name, const struct attrs *parameters)
{
    g_autofree char *key =
        g_strdup_printf("%u %s", feed_version(desk->feed), evhttp_request_get_uri(request));
    struct order *order = g_hash_table_lookup(desk->orders, key);
    g_autoptr(GError) error = NULL;

    if (desk->unanswered >= MOST_UNANSWERED) {
        fail(&error, PBSE_RESCUNAV, "%d requests are waiting for the server", MOST_UNANSWERED);
        reply_refuse(request, 0, error);
        return;
    }
    if (!order) {
        order = g_new(struct order, 1);
        *order = (struct order){desk,           g_steal_pointer(&key),  maker,
                                g_strdup(name), attrs_copy(parameters), g_ptr_array_new()};
        g_hash_table_insert(desk->orders, order->key, order);
        workers_run(desk->workers, make, deliver, order);
    }
    g_ptr_array_add(order->requests, request);
    desk->unanswered++;
}
