/* The server's clock, as this node knows it. Gangs switch by that clock.
 *
 * The mom asks the server for the time, and takes the answer to be from halfway through the round
 * trip. So it is wrong by half of that at most, and the quickest of several is the best. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/attrs.h"

/* Zeroed, it is not known yet. Times here are of this node's monotonic clock, which nobody sets. */
struct server_clock {
    gint64 offset_us; /* to add to ours */
    gint64 error_us;
    gint64 measured_at_us;
};

static inline bool server_clock_is_known(const struct server_clock *clock)
{
    return clock->measured_at_us != 0;
}

/* Takes an answer, if it is better than what is known or contradicts that. */
void server_clock_take(struct server_clock *clock, gint64 asked_us, gint64 server_us,
                       gint64 answered_us);
/* Adds to a node's status how far off its own time of day is, and how exactly that is known. */
void server_clock_describe(const struct server_clock *clock, struct attrs *status);
