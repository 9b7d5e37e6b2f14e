#include "server/delivery.h"

#include "lib/base/log.h"

#define COMPOSING_US 4000
/* What has not been written by then is left to the loop's events. */
#define WRITING_US 8000

static void send_message(const struct delivery *delivery, struct outgoing *message)
{
    if (message->composer && message->composer->abandon)
        errands_add(delivery->errands, message);
    else
        peers_deliver(delivery->peers, message);
}

/* False if there is nothing left. */
static bool say_next(struct delivery *delivery)
{
    const struct batch *batch = delivery->batch;

    if (delivery->lines_logged < batch->log->len)
        log_line("%s", (const char *)batch->log->pdata[delivery->lines_logged++]);
    else if (delivery->messages_sent < batch->messages->len)
        send_message(delivery,
                     &g_array_index(batch->messages, struct outgoing, delivery->messages_sent++));
    return delivery->lines_logged < batch->log->len
        || delivery->messages_sent < batch->messages->len;
}

static void finish(struct delivery *delivery)
{
    struct batch *batch = g_steal_pointer(&delivery->batch);

    for (guint i = 0; i < batch->mails->len; i++)
        post_send(delivery->post, &g_array_index(batch->mails, struct mail, i));
    if (batch->summons.cause)
        bell_ring(delivery->bell, &batch->summons);
    batch_run_sequels(batch);
    delivery->was_last |= batch->is_last;
    delivery->lines_logged = delivery->messages_sent = 0;
    batch_free(batch);
}

bool delivery_go_on(struct delivery *delivery)
{
    gint64 began_us = g_get_monotonic_time();
    bool has_more;

    do
        has_more = say_next(delivery);
    while (has_more && g_get_monotonic_time() < began_us + COMPOSING_US);
    peers_write_delivered(delivery->peers, began_us + WRITING_US);
    if (!has_more)
        finish(delivery);
    return !has_more;
}
