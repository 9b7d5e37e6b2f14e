#include "server/net/refusals.h"

#include "lib/base/error.h"
#include "lib/base/log.h"

#define PERIOD_US (10 * G_TIME_SPAN_SECOND)
#define LINES_A_PERIOD 20

void refusals_clear(struct refusals *refusals)
{
    if (refusals->unlogged)
        log_line("refusals that were repeated, or too many to log: %u", refusals->unlogged);
    g_clear_pointer(&refusals->logged, g_hash_table_unref);
    refusals->unlogged = 0;
}

void refusals_log(struct refusals *refusals, const GError *error, const char *format, ...)
{
    g_autofree char *deed = FORMAT_ARGUMENTS(format);
    g_autofree char *cause = error_describe(error);
    g_autofree char *line = g_strconcat(deed, ": ", cause, NULL);

    if (g_get_monotonic_time() >= refusals->period_end_us) {
        refusals_clear(refusals);
        refusals->period_end_us = g_get_monotonic_time() + PERIOD_US;
        refusals->logged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    if (g_hash_table_size(refusals->logged) >= LINES_A_PERIOD
        || g_hash_table_contains(refusals->logged, line)) {
        refusals->unlogged++;
        return;
    }
    log_line("%s", line);
    g_hash_table_add(refusals->logged, g_steal_pointer(&line));
}
