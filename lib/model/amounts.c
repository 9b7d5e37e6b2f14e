#include "lib/model/amounts.h"

#include <inttypes.h>

#include "lib/base/text.h"
#include "lib/base/units.h"

static const struct {
    const char *name;
    const char *noun;
    int64_t unit;
} metrics[METRIC_COUNT] = {
    [METRIC_CPUS] = {"ncpus", "CPU", 1},
    [METRIC_MEMORY] = {"mem", "memory", 1024},
    [METRIC_GPUS] = {"gpus", "GPU", 1},
};

const char *metric_name(enum metric metric)
{
    return metrics[metric].name;
}

int64_t amount_from(enum metric metric, int64_t magnitude)
{
    return (magnitude + metrics[metric].unit - 1) / metrics[metric].unit * AMOUNT_ONE;
}

int64_t amount_magnitude(enum metric metric, int64_t amount)
{
    int64_t whole = (amount + AMOUNT_ONE / 2) / AMOUNT_ONE;

    return MIN(whole, INT64_MAX / metrics[metric].unit) * metrics[metric].unit;
}

char *amount_describe(enum metric metric, int64_t amount)
{
    int64_t magnitude = amount_magnitude(metric, amount);

    if (metric != METRIC_MEMORY)
        return g_strdup_printf("%" PRId64 " %s%s", magnitude, metrics[metric].noun,
                               plural(magnitude));

    /* Past a hundred megabytes, nobody wants to read the odd kilobytes. */
    g_autofree char *size = format_size(magnitude >> 20 >= 100 ? magnitude >> 20 << 20 : magnitude);

    return g_strdup_printf("%s of %s", size, metrics[metric].noun);
}

void amounts_add(struct amounts *sum, const struct amounts *part, int64_t times)
{
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        sum->of[metric] += part->of[metric] * times;
}

void amounts_cap(struct amounts *amounts, const struct amounts *most)
{
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        amounts->of[metric] = MIN(amounts->of[metric], MAX(most->of[metric], 0));
}

int64_t amounts_fit(const struct amounts *room, const struct amounts *part)
{
    int64_t fit = INT32_MAX;

    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (part->of[metric] > 0)
            fit = MIN(fit, room->of[metric] / part->of[metric]);
    return MAX(fit, 0);
}

void amounts_write(const struct amounts *amounts, struct attrs *record)
{
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (amounts->of[metric])
            attrs_set_number(record, metrics[metric].name, amounts->of[metric]);
}

struct amounts amounts_read(const struct attrs *record)
{
    struct amounts amounts;

    for (int metric = 0; metric < METRIC_COUNT; metric++)
        amounts.of[metric] = attrs_get_number(record, metrics[metric].name, 0);
    return amounts;
}
