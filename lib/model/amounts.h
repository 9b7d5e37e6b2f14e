/* Amounts of the things that nodes have and jobs use up. Each is fixed point with two decimals. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/model/attrs.h"

#define MOST_SITE_METRICS 13

/* Memory, and any other size, is counted in kilobytes. */
enum metric {
    METRIC_CPUS,
    METRIC_MEMORY,
    METRIC_GPUS,
    FIRST_SITE_METRIC,
    METRIC_COUNT = FIRST_SITE_METRIC + MOST_SITE_METRICS,
    NO_METRIC = METRIC_COUNT
};

/* What the site's own metrics stand for. Records name them, so their places may differ after a
 * restart. Wherever one of these is taken, NULL is a site that has none. */
struct metrics {
    struct site_metric {
        char *name; /* NULL if the place is free */
        bool is_size;
        bool is_shared; /* the cluster has it, as with licences, and no node */
    } site[MOST_SITE_METRICS];
    const struct attribute_table *resources; /* all the site's own, counted or not */
};

#define AMOUNT_ONE INT64_C(100)
#define MILLIONTHS_IN_AMOUNT 10000

struct amounts {
    int64_t of[METRIC_COUNT];
};

/* The resource that asks for the metric, such as ncpus, mem or gpus; NULL for a free place. */
const char *metric_name(const struct metrics *metrics, enum metric metric);
/* One of the site's own, by its name in any case; or NO_METRIC. */
enum metric site_metric_named(const struct metrics *metrics, const char *name);
bool metric_is_size(const struct metrics *metrics, enum metric metric);
bool metric_is_shared(const struct metrics *metrics, enum metric metric);

/* The amount for a count of CPUs or GPUs, or for a number of bytes of memory. */
int64_t amount_from(enum metric metric, int64_t magnitude);
/* The reverse, rounded to the nearest whole count or kilobyte. */
int64_t amount_magnitude(enum metric metric, int64_t amount);
/* From a size or a number that is not negative. It is rounded up, and is never so large that the
 * sum over all nodes could overflow. */
bool amount_parse(const struct metrics *metrics, enum metric metric, const char *text,
                  int64_t *amount);
/* The reverse: "0.5", "2gb". */
char *amount_format(const struct metrics *metrics, enum metric metric, int64_t amount);
/* For people: "1 CPU", "3 GPUs", "2gb of memory", "4 of licence". */
char *amount_describe(const struct metrics *metrics, enum metric metric, int64_t amount);

static inline int64_t amount_rounded_up(int64_t amount)
{
    return (amount + AMOUNT_ONE - 1) / AMOUNT_ONE;
}

/* Adds `times` of `part` to `sum`; negative `times` takes away. */
void amounts_add(struct amounts *sum, const struct amounts *part, int64_t times);
/* Lowers each to what `most` has, but not below 0. */
void amounts_cap(struct amounts *amounts, const struct amounts *most);
/* How many of `part` fit into `room`. */
int64_t amounts_fit(const struct amounts *room, const struct amounts *part);
/* The first metric of which `room` has less than a `need` that is above 0; or NO_METRIC. */
enum metric amounts_lack(const struct amounts *room, const struct amounts *need);

/* The amounts of the site's metrics, from NAME.METRIC among the attributes. The others stay. */
void amounts_read_settings(const struct metrics *metrics, const struct attrs *attributes,
                           const char *name, struct amounts *amounts);

/* Amounts in a record, in hundredths under each metric's name. */
void amounts_write(const struct metrics *metrics, const struct amounts *amounts,
                   struct attrs *record);
struct amounts amounts_read(const struct metrics *metrics, const struct attrs *record);
