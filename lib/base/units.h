/* Numbers, sizes, durations and dates, as people write them and as PBS prints them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A whole decimal number from min to max. */
bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value);
/* A number such as -0.25, with up to six decimals, in millionths; and back. */
bool parse_decimal(const char *text, int64_t *millionths);
char *format_decimal(int64_t millionths);
/* true, false, t, f, yes, no, y, n, on, off, 1 or 0, in any case. */
bool parse_boolean(const char *text, bool *value);

/* A size such as 512mb, 4G, 1.5 GiB or 16mw (words of 8 bytes). A bare number is bytes. */
bool parse_size(const char *text, int64_t *bytes);
/* The size in the unit that it was given in, in lower case, or in a smaller one where it has a
 * fraction. NULL if it is not a size. */
char *canonical_size(const char *text);
/* The size in the largest unit that holds it exactly. */
char *format_size(int64_t bytes);

/* [[[DD:]HH:]MM:]SS[.fraction], Slurm's D-HH:MM:SS, or units as in 1h30m or 2 days. */
bool parse_duration(const char *text, int64_t *seconds);
/* HH:MM:SS. */
char *format_duration(int64_t seconds);

/* qsub's [[[[CC]YY]MM]DD]hhmm[.SS] in local time. The fields that are left out are those of the
 * next such moment after `now`. */
bool parse_date(const char *text, int64_t now, int64_t *when);
/* YYYY-MM-DD[THH:MM[:SS]] in local time. A blank may stand for the T. */
bool parse_iso_date(const char *text, int64_t *when);
/* Local time, laid out like ctime(3) without the newline. */
char *format_date(int64_t when);
/* As strftime() does. GLib's dates would read the time zone from the disk at each call. */
__attribute__((format(strftime, 1, 0))) char *format_time(const char *format, int64_t when);
