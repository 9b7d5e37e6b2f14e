#include "server/report/histogram.h"

#define STEPS (1U << HISTOGRAM_STEP_BITS)

/* Values below twice STEPS have a bucket each. From there on each doubling has STEPS of them. */
static guint bucket_of(uint64_t value)
{
    guint shift = g_bit_storage(value | STEPS) - 1 - HISTOGRAM_STEP_BITS;

    return (guint)MIN((uint64_t)shift * STEPS + (value >> shift), HISTOGRAM_BUCKETS - 1);
}

static uint64_t most_of(guint bucket)
{
    guint shift = MAX(bucket / STEPS, 1) - 1;

    return ((uint64_t)(bucket - shift * STEPS + 1) << shift) - 1;
}

void histogram_add(struct histogram *histogram, int64_t value)
{
    uint64_t counted = (uint64_t)MAX(value, 0);

    histogram->count++;
    histogram->sum += counted;
    histogram->buckets[bucket_of(counted)]++;
}

void histogram_describe(const struct histogram *histogram, struct statistic *statistic)
{
    GArray *buckets = g_array_new(FALSE, FALSE, sizeof(struct bucket));

    for (guint i = 0; i < HISTOGRAM_BUCKETS; i++)
        if (histogram->buckets[i])
            g_array_append_vals(buckets, &(struct bucket){most_of(i), histogram->buckets[i]}, 1);
    statistic->count = histogram->count;
    statistic->sum = histogram->sum;
    statistic->buckets.buckets_len = buckets->len;
    statistic->buckets.buckets_val = (void *)g_array_free(buckets, FALSE);
}
