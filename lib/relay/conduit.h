/* Conduits: conversations between two places in a job, whose parcels arrive once and in order.
 *
 * The packets between them pass through moms and the server, which keep no state for them and may
 * drop any, as when one of them restarts. So a sender keeps each parcel until it is acknowledged.
 * When it hears nothing it sends a probe, and the echo tells it where to resume. Nothing times out:
 * a conduit ends only when one side closes it or is known to be gone.
 *
 * No event loop is used here, so that libtorque can use it in other people's programs. */
#pragma once

#include "lib/relay/purposes.h"
#include "lib/wire/message.h"

/* The most that a packet may hold, which bounds a task's arguments and environment. */
#define PACKET_LIMIT (1 << 20)

struct conduit;
/* All the conduits of one place. */
struct switchboard;

/* A handler may close any conduit. After on_end the conduit is freed. */
struct conduit_handlers {
    void (*on_parcel)(void *context, const struct parcel *parcel);
    void (*on_end)(void *context);
};

struct switchboard_handlers {
    /* Sends a packet on its way. It must not call back. */
    void (*transmit)(void *context, struct place to, struct reader packet);
    /* Asks for switchboard_tick() after a delay, instead of when it last asked. */
    void (*wake)(void *context, int64_t delay_ms);
    /* Somebody has opened a conduit. It must be given handlers, or a result. NULL refuses all. */
    void (*on_open)(void *context, struct conduit *conduit, const struct parcel *parcel);
};

struct switchboard *switchboard_new(const struct run_id *run, struct place own,
                                    const struct switchboard_handlers *handlers, void *context);
/* Closes its conduits, without calling their handlers. */
void switchboard_free(struct switchboard *board);
/* Takes a packet for this place. `rest` is what follows its header. */
void switchboard_receive(struct switchboard *board, const struct packet *packet,
                         struct reader rest);
/* The same for a whole packet, where there is no other place that it could be for. */
void switchboard_take(struct switchboard *board, struct reader packet);
void switchboard_tick(struct switchboard *board);
/* The way has been restored, so that what may have been lost need not wait for its time. */
void switchboard_resume(struct switchboard *board);
/* Ends the conduits with a place that is known to be gone. */
void switchboard_lose(struct switchboard *board, struct place peer);
/* Whether any result is still on its way. */
bool switchboard_owes_results(const struct switchboard *board);

/* NULL if the request is larger than a packet. */
struct conduit *conduit_open(struct switchboard *board, struct place to,
                             const struct parcel *request, const struct conduit_handlers *handlers,
                             void *context, GError **error);
void conduit_set_handlers(struct conduit *conduit, const struct conduit_handlers *handlers,
                          void *context);
struct place conduit_peer(const struct conduit *conduit);
void conduit_send(struct conduit *conduit, const struct parcel *content);
/* Sends the last parcel and gives up the conduit, which lives on until that has arrived. */
void conduit_finish(struct conduit *conduit, struct parcel result);
void conduit_refuse(struct conduit *conduit, const GError *error);
/* Frees it at once, and tells the other side. */
void conduit_close(struct conduit *conduit);

/* False, with its error, if a PARCEL_RESULT is a refusal. */
bool result_is_good(const struct parcel *result, GError **error);
/* Reads the header of a packet that is within the limit. */
bool packet_read(struct reader *payload, struct packet *head);
/* The reset that answers a packet for a place that is gone; NULL if it is a reset itself. */
GBytes *packet_bounce(const struct packet *stray);
