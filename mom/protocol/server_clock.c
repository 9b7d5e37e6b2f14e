#include "mom/protocol/server_clock.h"

#include "lib/wire/details.h"

/* Two crystals may run apart by one part in this many, so an old measurement loses its worth. */
#define DRIFT 10000

void server_clock_take(struct server_clock *clock, gint64 asked_us, gint64 server_us,
                       gint64 answered_us)
{
    gint64 error_us = (answered_us - asked_us + 1) / 2;
    gint64 offset_us = server_us - (asked_us + error_us);
    gint64 old_error_us = clock->error_us + (answered_us - clock->measured_at_us) / DRIFT;

    if (!server_clock_is_known(clock) || error_us <= old_error_us
        || ABS(offset_us - clock->offset_us) > error_us + old_error_us)
        *clock = (struct server_clock){offset_us, error_us, answered_us};
}

void server_clock_describe(const struct server_clock *clock, struct attrs *status)
{
    if (!server_clock_is_known(clock))
        return;
    attrs_set_number(status, STATUS_CLOCK_OFFSET,
                     g_get_real_time() - node_clock_us() - clock->offset_us);
    attrs_set_number(status, STATUS_CLOCK_ERROR, clock->error_us);
}
