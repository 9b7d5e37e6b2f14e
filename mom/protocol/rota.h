/* A time-shared run's turns as its keeper holds them: those in force, and one change to come. */
#pragma once

#include "lib/model/attrs.h"
#include "lib/model/turns.h"

/* Zeroed, it has none yet. The times that its functions take and give are the node's. */
struct rota {
    struct turns turns;
    struct turns next_turns;
    bool knows_clock;
    gint64 offset_us; /* to add, for the server's time */
    int64_t question; /* that is still to be answered */
};

/* Takes the details of a start order, MSG_ORDER_TURNS or MSG_ORDER_CLOCK. Returns the question that
 * is to be answered now, or 0. */
int64_t rota_take(struct rota *rota, const struct attrs *details, gint64 now_us);
/* Makes the change if that is due, and says whether the job is to wait for its turn. */
bool rota_advance(struct rota *rota, gint64 now_us);
/* When to advance it next; or NEVER_US. */
gint64 rota_next_us(const struct rota *rota, gint64 now_us);
