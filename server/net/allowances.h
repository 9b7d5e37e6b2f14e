/* What each user may have of the server at once, over all their connections.
 *
 * A user has a share of each turn of the loop, and of each batch. Past those their connections are
 * held back, and go on in order. Only what would not pass by itself is refused.
 *
 * All moms together have one such share of a turn, and no other limit. So however many of them have
 * news, a command does not wait behind them all. */
#pragma once

#include "lib/wire/link.h"
#include "server/config/access.h"
#include "server/net/lines.h"

/* A connection's part in its user's allowance. */
struct seat {
    struct allowance *allowance;
    struct link *link;
    void *owner;
    struct spot spot;
    size_t arriving_bytes; /* set aside for its next frame */
    guint unanswered;
};

/* `dismiss` is to close the connection of a seat's owner. */
struct allowances *allowances_new(struct turn *turn,
                                  void (*dismiss)(void *owner, const GError *error));
void allowances_free(struct allowances *allowances);
/* `batch_is_empty` says that the open batch has nothing of anybody's. */
void allowances_start_turn(struct allowances *allowances, bool batch_is_empty);

/* Fails if the user has `most` connections already. */
bool seat_take(struct allowances *allowances, struct seat *seat, const struct caller *caller,
               guint most, GError **error);
/* Its link must be freed next. */
void seat_give_up(struct seat *seat);

/* For a link's may_take. A seat that has to wait has its link resumed later. */
bool seat_may_take(struct seat *seat, size_t frame_size);
/* The frame has been dealt with, and has added so much to what the open batch holds. */
void seat_charge(struct seat *seat, size_t batch_bytes);

/* Whether the user reads enough of what they are sent to be sent more. */
bool seat_keeps_up(const struct seat *seat, GError **error);
/* Counts a request that wants a reply, unless the user has too many of those. */
bool seat_ask(struct seat *seat, GError **error);
void seat_answered(struct seat *seat);
