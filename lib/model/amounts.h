/* Amounts of the things that nodes have and jobs use up. Each is fixed point with two decimals. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/model/attrs.h"

/* Memory is counted in kilobytes. */
enum metric {
    METRIC_CPUS,
    METRIC_MEMORY,
    METRIC_GPUS,
    METRIC_COUNT
};

#define AMOUNT_ONE INT64_C(100)

struct amounts {
    int64_t of[METRIC_COUNT];
};

/* The resource that asks for the metric: ncpus, mem or gpus. */
const char *metric_name(enum metric metric);
/* The amount for a count, or for a number of bytes of memory. */
int64_t amount_from(enum metric metric, int64_t magnitude);
/* The reverse, rounded to the nearest whole count or kilobyte. */
int64_t amount_magnitude(enum metric metric, int64_t amount);
/* For people: "1 CPU", "3 GPUs", "2gb of memory". */
char *amount_describe(enum metric metric, int64_t amount);

/* Adds `times` of `part` to `sum`; negative `times` takes away. */
void amounts_add(struct amounts *sum, const struct amounts *part, int64_t times);
/* Lowers each to what `most` has, but not below 0. */
void amounts_cap(struct amounts *amounts, const struct amounts *most);
/* How many of `part` fit into `room`. */
int64_t amounts_fit(const struct amounts *room, const struct amounts *part);

/* Amounts in a record, in hundredths under each metric's name. */
void amounts_write(const struct amounts *amounts, struct attrs *record);
struct amounts amounts_read(const struct attrs *record);
