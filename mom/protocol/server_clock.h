/* The server's clock, as this node knows it. Gangs switch by that clock.
 *
 * The mom asks the server for the time, and takes the answer to be from halfway through the round
 * trip. So it is wrong by half of that at most, and the quickest of several is the best. */
#pragma once

#include <glib.h>
#include <linux/time_types.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/model/attrs.h"

/* The node's monotonic clock, which nobody sets. The mom, its keepers and their timers must agree
 * on it, so it is read past the C library, whose clocks a preloaded library such as faketime
 * shifts.
 */
static inline gint64 node_clock_us(void)
{
    struct __kernel_old_timespec now = {0};

    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return (gint64)now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

/* Zeroed, it is not known yet. Times here are of node_clock_us(). */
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
