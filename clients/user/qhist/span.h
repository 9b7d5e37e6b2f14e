/* The times that qhist is given. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The first and the last second that a text can mean. They differ for a day or a minute. */
struct span {
    int64_t first;
    int64_t last;
};

/* now, today, yesterday; a time ago, with its unit; or in local time HH:MM[:SS] of today,
 * YYYY-MM-DD [HH:MM[:SS]] or YYYYMMDD[hhmm[.SS]]. */
bool span_parse(const char *text, int64_t now, struct span *span);
