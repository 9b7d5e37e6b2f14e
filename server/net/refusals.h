/* The log's lines about connections that are refused. Anybody can cause those, so only a few are
 * written in each period, and the rest are counted. */
#pragma once

#include <glib.h>

struct refusals {
    gint64 period_end_us;
    GHashTable *logged; /* in this period */
    guint unlogged;
};

void refusals_log(struct refusals *refusals, const GError *error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void refusals_clear(struct refusals *refusals);
