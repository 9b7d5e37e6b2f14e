/* When a reservation holds. A standing one keeps to the clock on the wall: on the day that the
 * clocks change, its period is an hour shorter or longer. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct period {
    int64_t start;
    int64_t end;
};

struct calendar {
    struct period life;
    unsigned days;       /* see lib/model/policy.h; with none, it holds for its whole life */
    struct period daily; /* in seconds of the clock after the midnight that begins such a day */
    GTimeZone *zone;

    /* The last answer, which holds from `known_from` to its end. */
    int64_t known_from;
    struct period known;
};

/* The first period that ends after `time`. Those that touch are one. False if there is none. */
bool calendar_next(struct calendar *calendar, int64_t time, struct period *period);
