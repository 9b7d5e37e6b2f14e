/* Times and names as Maui's commands show them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The length, or the end, of what has no limit. */
#define ENDLESS INT64_MAX

struct period {
    int64_t start;
    int64_t end; /* or ENDLESS */
};

/* A value that is short enough to be returned, so that it can be an argument of printf. */
struct cell {
    char text[40];
};

/* 00:59:46, 1:00:00, -2:03:00:00 or INFINITY. */
struct cell span_cell(int64_t seconds);
/* Fri Dec 25 11:50:30, in local time. */
struct cell moment_cell(int64_t when);
/* A job's id without its server. */
struct cell job_cell(const char *id);

/* These keep ENDLESS. */
static inline int64_t time_after(int64_t start, int64_t length)
{
    return length == ENDLESS ? ENDLESS : start + length;
}

static inline int64_t time_between(int64_t start, int64_t end)
{
    return end == ENDLESS ? ENDLESS : end - start;
}

static inline int64_t period_length(struct period period)
{
    return time_between(period.start, period.end);
}

static inline double percent_of(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}
