/* A job's priority, as a weighted sum of its factors. */
#pragma once

#include "lib/model/policy.h"

/* A cap of 0 is none. */
struct weights {
    double of[FACTOR_COUNT];
    double factor_caps[FACTOR_COUNT];
    double component_caps[COMPONENT_COUNT];
};

struct appraisal {
    double factors[FACTOR_COUNT];
    double components[COMPONENT_COUNT];
    double priority;
};

/* Caps the factors, and works out the rest from them. */
void priority_add_up(const struct weights *weights, struct appraisal *appraisal);
/* How far usage is below a target; as a ratio, for how much of the target that is. */
double fairshare_factor(const struct target *target, double usage_percent, bool as_ratio);
