#include "server/sched/priority.h"

#include <glib.h>

static double capped(double value, double cap)
{
    return cap > 0 ? CLAMP(value, -cap, cap) : value;
}

void priority_add_up(const struct weights *weights, struct appraisal *appraisal)
{
    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++) {
        if (appraisal->factors[factor] == 0)
            continue;
        appraisal->factors[factor] =
            capped(appraisal->factors[factor], weights->factor_caps[factor]);
        appraisal->components[factor_component(factor)] +=
            weights->of[factor] * appraisal->factors[factor];
    }
    for (enum component part = 0; part < COMPONENT_COUNT; part++) {
        appraisal->components[part] =
            capped(appraisal->components[part], weights->component_caps[part]);
        appraisal->priority += appraisal->components[part];
    }
}

double fairshare_factor(const struct target *target, double usage_percent, bool as_ratio)
{
    double shortfall = target->percent - usage_percent;

    if (!(shortfall > 0 ? target->raises : target->lowers))
        return 0;
    return as_ratio ? shortfall / target->percent : shortfall;
}
