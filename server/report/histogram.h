/* How often each value has come up, to within an eighth. Nothing ever leaves one, so that two
 * readings can be subtracted to give what happened between them. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "lib/wire/protocol.h"

#define HISTOGRAM_STEP_BITS 3
#define HISTOGRAM_BUCKETS (40 << HISTOGRAM_STEP_BITS)

/* Zeroed, it is empty. */
struct histogram {
    uint64_t count;
    uint64_t sum;
    uint64_t buckets[HISTOGRAM_BUCKETS];
};

/* A negative value counts as 0. One past 2^42 goes in the last bucket. */
void histogram_add(struct histogram *histogram, int64_t value);
/* Sets a statistic's count, its sum, and those buckets that are not empty. */
void histogram_describe(const struct histogram *histogram, struct statistic *statistic);
