#include "lib/model/amounts.h"

#include "lib/base/units.h"

#define KILOBYTE 1024
/* A petabyte, or a million million of anything else. */
#define LARGEST_AMOUNT (AMOUNT_ONE << 40)

static const struct {
    const char *name;
    const char *noun;
} built_in[FIRST_SITE_METRIC] = {
    [METRIC_CPUS] = {"ncpus", "CPU"},
    [METRIC_MEMORY] = {"mem", "memory"},
    [METRIC_GPUS] = {"gpus", "GPU"},
};

static const struct site_metric *site_metric(const struct metrics *metrics, enum metric metric)
{
    static const struct site_metric none;

    return metrics && metric >= FIRST_SITE_METRIC && metric < METRIC_COUNT
             ? &metrics->site[metric - FIRST_SITE_METRIC]
             : &none;
}

const char *metric_name(const struct metrics *metrics, enum metric metric)
{
    return metric < FIRST_SITE_METRIC ? built_in[metric].name : site_metric(metrics, metric)->name;
}

enum metric site_metric_named(const struct metrics *metrics, const char *name)
{
    for (enum metric metric = FIRST_SITE_METRIC; name && metric < METRIC_COUNT; metric++)
        if (metric_name(metrics, metric)
            && g_ascii_strcasecmp(metric_name(metrics, metric), name) == 0)
            return metric;
    return NO_METRIC;
}

bool metric_is_size(const struct metrics *metrics, enum metric metric)
{
    return metric == METRIC_MEMORY || site_metric(metrics, metric)->is_size;
}

bool metric_is_shared(const struct metrics *metrics, enum metric metric)
{
    return site_metric(metrics, metric)->is_shared;
}

int64_t amount_from(enum metric metric, int64_t magnitude)
{
    int64_t unit = metric == METRIC_MEMORY ? KILOBYTE : 1;

    return (magnitude / unit + (magnitude % unit > 0)) * AMOUNT_ONE;
}

int64_t amount_magnitude(enum metric metric, int64_t amount)
{
    int64_t unit = metric == METRIC_MEMORY ? KILOBYTE : 1;

    return MIN((amount + AMOUNT_ONE / 2) / AMOUNT_ONE, INT64_MAX / unit) * unit;
}

bool amount_parse(const struct metrics *metrics, enum metric metric, const char *text,
                  int64_t *amount)
{
    bool is_size = metric_is_size(metrics, metric);
    int64_t value;

    if (!(is_size ? parse_size : parse_decimal)(text, &value) || value < 0)
        return false;
    value = is_size ? amount_from(METRIC_MEMORY, value)
                    : value / MILLIONTHS_IN_AMOUNT + (value % MILLIONTHS_IN_AMOUNT > 0);
    *amount = MIN(value, LARGEST_AMOUNT);
    return true;
}

char *amount_format(const struct metrics *metrics, enum metric metric, int64_t amount)
{
    return metric_is_size(metrics, metric)
             ? format_size(amount_magnitude(METRIC_MEMORY, amount))
             : format_decimal(MIN(amount, INT64_MAX / MILLIONTHS_IN_AMOUNT) * MILLIONTHS_IN_AMOUNT);
}

char *amount_describe(const struct metrics *metrics, enum metric metric, int64_t amount)
{
    /* Past a hundred megabytes, nobody wants to read the odd kilobytes. */
    int64_t megabyte = KILOBYTE * AMOUNT_ONE;
    bool is_large = metric_is_size(metrics, metric) && amount >= 100 * megabyte;
    g_autofree char *figure =
        amount_format(metrics, metric, is_large ? amount / megabyte * megabyte : amount);

    if (metric == METRIC_CPUS || metric == METRIC_GPUS)
        return g_strdup_printf("%s %s%s", figure, built_in[metric].noun,
                               amount == AMOUNT_ONE ? "" : "s");
    return g_strdup_printf("%s of %s", figure,
                           metric == METRIC_MEMORY ? built_in[metric].noun
                                                   : metric_name(metrics, metric));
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

enum metric amounts_lack(const struct amounts *room, const struct amounts *need)
{
    enum metric metric = 0;

    while (metric < METRIC_COUNT && (!need->of[metric] || need->of[metric] <= room->of[metric]))
        metric++;
    return metric;
}

void amounts_read_settings(const struct metrics *metrics, const struct attrs *attributes,
                           const char *name, struct amounts *amounts)
{
    for (enum metric metric = FIRST_SITE_METRIC; metric < METRIC_COUNT; metric++) {
        const char *member = metric_name(metrics, metric);
        const char *text = member ? attrs_get_member(attributes, name, member) : NULL;

        if (text)
            amount_parse(metrics, metric, text, &amounts->of[metric]);
    }
}

/* A site may give its own any name that the record has already. */
static char *key_of(const struct metrics *metrics, enum metric metric)
{
    return g_strconcat(metric < FIRST_SITE_METRIC ? "" : "site.", metric_name(metrics, metric),
                       NULL);
}

void amounts_write(const struct metrics *metrics, const struct amounts *amounts,
                   struct attrs *record)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        g_autofree char *key = amounts->of[metric] ? key_of(metrics, metric) : NULL;

        if (key)
            attrs_set_number(record, key, amounts->of[metric]);
    }
}

struct amounts amounts_read(const struct metrics *metrics, const struct attrs *record)
{
    struct amounts amounts = {0};

    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        g_autofree char *key = metric_name(metrics, metric) ? key_of(metrics, metric) : NULL;

        if (key)
            amounts.of[metric] = attrs_get_number(record, key, 0);
    }
    return amounts;
}
