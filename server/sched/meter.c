#include "server/sched/meter.h"

#include <inttypes.h>

#define WINDOW "window"

/* It is known by a time within it, which still tells its age after the interval has changed. */
struct reading {
    int64_t time;
    double cpu_seconds;
};

void meter_clear(struct meter *meter)
{
    g_clear_pointer(&meter->windows, g_array_unref);
}

static guint window_count(const struct meter *meter)
{
    return meter->windows ? meter->windows->len : 0;
}

static struct reading *window_at(const struct meter *meter, guint index)
{
    return &g_array_index(meter->windows, struct reading, index);
}

static void add(struct meter *meter, struct reading reading)
{
    guint count = window_count(meter);

    meter->windows = meter->windows ?: g_array_new(FALSE, FALSE, sizeof(struct reading));
    if (count && window_at(meter, count - 1)->time == reading.time)
        window_at(meter, count - 1)->cpu_seconds += reading.cpu_seconds;
    else
        g_array_append_val(meter->windows, reading);
}

/* The clock may have been set back. */
static int64_t age_of(const struct meter *meter, const struct meter_rules *rules, guint index)
{
    return MAX(meter->read_ms / 1000 / rules->interval_s
                   - window_at(meter, index)->time / rules->interval_s,
               0);
}

void meter_advance(struct meter *meter, const struct meter_rules *rules, int64_t now_ms)
{
    int64_t interval_ms = rules->interval_s * 1000;
    int64_t from_ms = MAX(meter->read_ms, now_ms - rules->depth * interval_ms);

    while (meter->cpus > 0 && from_ms < now_ms) {
        int64_t start_ms = from_ms / interval_ms * interval_ms;
        int64_t until_ms = MIN(start_ms + interval_ms, now_ms);

        add(meter,
            (struct reading){start_ms / 1000, meter->cpus * (double)(until_ms - from_ms) / 1000});
        from_ms = until_ms;
    }
    meter->read_ms = now_ms;
    while (rules->depth && window_count(meter) && age_of(meter, rules, 0) >= rules->depth)
        g_array_remove_index(meter->windows, 0);
}

double meter_window(const struct meter *meter, const struct meter_rules *rules, int age)
{
    double sum = 0;

    for (guint i = 0; i < window_count(meter); i++)
        if (age_of(meter, rules, i) == age)
            sum += window_at(meter, i)->cpu_seconds;
    return sum;
}

double meter_decayed(const struct meter *meter, const struct meter_rules *rules)
{
    double sum = 0;
    double weight = 1;
    int64_t age = 0;

    for (guint i = window_count(meter); i-- > 0;) {
        for (; age < MIN(age_of(meter, rules, i), rules->depth); age++)
            weight *= rules->decay;
        sum += age < rules->depth ? weight * window_at(meter, i)->cpu_seconds : 0;
    }
    return sum;
}

/* Figures are stored in these. */
static int64_t thousandths(double figure)
{
    return (int64_t)(figure * 1000 + 0.5);
}

void meter_write(const struct meter *meter, struct attrs *record)
{
    attrs_set_number(record, "read_at", meter->read_ms);
    attrs_set_number(record, "cpus", thousandths(meter->cpus));
    for (guint i = 0; i < window_count(meter); i++) {
        g_autofree char *name = g_strdup_printf(WINDOW ".%" PRId64, window_at(meter, i)->time);

        attrs_set_number(record, name, thousandths(window_at(meter, i)->cpu_seconds));
    }
}

void meter_read(struct meter *meter, const struct attrs *record)
{
    meter->read_ms = attrs_get_number(record, "read_at", 0);
    meter->cpus = (double)attrs_get_number(record, "cpus", 0) / 1000;
    ATTRS_FOREACH (each, record) {
        const char *time = attrs_member_of(each.name, WINDOW);

        if (time)
            add(meter, (struct reading){g_ascii_strtoll(time, NULL, 10),
                                        (double)g_ascii_strtoll(each.value, NULL, 10) / 1000});
    }
}
