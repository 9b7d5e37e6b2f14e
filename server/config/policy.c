#include "server/config/policy.h"

#include "lib/base/text.h"
#include "lib/model/attribute.h"

static int64_t number(const struct attrs *settings, const char *name)
{
    return attribute_number(&server_attributes, settings, name, 0);
}

static double decimal(const struct attrs *settings, const char *name)
{
    return (double)number(settings, name) / 1e6;
}

static bool is(const struct attrs *settings, const char *name, const char *value)
{
    return text_equal(attribute_value(&server_attributes, settings, name), value);
}

static enum allocation read_allocation(const struct attrs *settings)
{
    g_auto(GStrv) choices =
        g_strsplit(attribute_find(&server_attributes, "node_allocation")->choices, ",", -1);

    for (enum allocation choice = 0; choices[choice]; choice++)
        if (is(settings, "node_allocation", choices[choice]))
            return choice;
    return ALLOCATE_TIGHTEST;
}

static struct weights read_weights(const struct attrs *settings)
{
    struct weights weights = {
        .factor_caps = {[FACTOR_QUEUE_TIME] = decimal(settings, "cap_queue_time"),
                        [FACTOR_XFACTOR] = decimal(settings, "cap_xfactor")},
        .component_caps = {[COMPONENT_FAIRSHARE] = decimal(settings, "cap_fairshare"),
                           [COMPONENT_SIZE] = decimal(settings, "cap_size")},
    };

    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++) {
        g_autofree char *name = g_strconcat("weight_", factor_name(factor), NULL);

        weights.of[factor] = decimal(settings, name);
    }
    return weights;
}

struct policy policy_read(const struct attrs *settings)
{
    struct policy policy = {
        .is_external = is(settings, "scheduler", "external"),
        .allocation = read_allocation(settings),
        .backfill = is(settings, "backfill", "True"),
        .reservation_depth = (guint)number(settings, "reservation_depth"),
        .overtake_age_s = number(settings, "overtake_age"),
        .suspends = is(settings, "preempt_policy", "suspend"),
        .weights = read_weights(settings),
        .max_job_priority = (int)number(settings, "max_job_priority"),
        .xfactor_min_s = number(settings, "xfactor_min_walltime"),
        .predicts = is(settings, "predict_walltime", "True"),
        .metering = {number(settings, "fairshare_interval"),
                     is(settings, "fairshare", "off") ? 0
                                                      : (int)number(settings, "fairshare_depth"),
                     decimal(settings, "fairshare_decay")},
        .fairshare_as_ratio = is(settings, "fairshare", "ratio"),
    };

    /* Without backfill, it is the first job's reservation that keeps the others behind it. */
    if (!policy.backfill)
        policy.reservation_depth = 1;
    policy.order_drifts = policy.overtake_age_s || policy.predicts || policy.metering.depth
                       || policy.weights.of[FACTOR_XFACTOR] > 0
                       || policy.weights.factor_caps[FACTOR_QUEUE_TIME] > 0;
    return policy;
}
