/* Usage for fair share: CPU-seconds, in windows that count for less as they age. Windows begin at
 * the multiples of their length, so all meters have the same ones. */
#pragma once

#include <glib.h>

#include "lib/model/attrs.h"

struct meter_rules {
    int64_t interval_s;
    int depth; /* 0 to record nothing */
    double decay;
};

/* It starts zeroed. */
struct meter {
    double cpus; /* in use since `read_ms` */
    int64_t read_ms;
    GArray *windows;
};

void meter_clear(struct meter *meter);
/* Brings it up to date. Call it before `cpus` changes, and before the two below. */
void meter_advance(struct meter *meter, const struct meter_rules *rules, int64_t now_ms);
/* In one window; 0 is the present one. */
double meter_window(const struct meter *meter, const struct meter_rules *rules, int age);
double meter_decayed(const struct meter *meter, const struct meter_rules *rules);

void meter_write(const struct meter *meter, struct attrs *record);
void meter_read(struct meter *meter, const struct attrs *record);
