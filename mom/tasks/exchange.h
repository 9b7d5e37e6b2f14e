/* A keeper's part in the relay. Programs of the job connect to its socket, and each gets a port.
 * It forwards their packets, and answers those that are for the keeper itself.
 *
 * The job's user can send anything here, so nothing that it holds for them is unbounded. */
#pragma once

#include <event2/event.h>

#include "lib/relay/conduit.h"
#include "mom/job/job.h"

struct exchange;

struct exchange_handlers {
    /* Sends a packet towards the server, if there is a mom. */
    void (*send_out)(void *context, struct reader packet);
    void (*on_open)(void *context, struct conduit *conduit, const struct parcel *request);
};

struct exchange *exchange_open(struct event_base *loop, const struct job *job,
                               const struct exchange_handlers *handlers, void *context,
                               GError **error);
void exchange_close(struct exchange *exchange);

struct switchboard *exchange_board(const struct exchange *exchange);
/* Takes a packet that has come from the server. */
void exchange_take(struct exchange *exchange, struct reader packet);
