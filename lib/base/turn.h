/* One turn of an event loop: from when it wakes until its owner has had a say and lets it wait
 * again. However many events are ready, the owner gets that say in time. Those that are left keep
 * their order, and come first in the next turn. */
#pragma once

#include <event2/event.h>
#include <glib.h>
#include <stdbool.h>

#define TURN_EVENTS_US 10000

struct turn {
    struct event_base *loop;
    gint64 began_us; /* by the monotonic clock; the owner sets it to 0 before each wait */
};

/* For each callback that there may be many of. It is the turn's last if that is old, and then
 * this returns true. */
static inline bool turn_note_event(struct turn *turn)
{
    gint64 now_us = g_get_monotonic_time();

    turn->began_us = turn->began_us ?: now_us;
    if (now_us - turn->began_us < TURN_EVENTS_US)
        return false;
    event_base_loopbreak(turn->loop);
    return true;
}
