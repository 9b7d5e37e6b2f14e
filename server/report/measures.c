#include "server/report/measures.h"

struct request_measures {
    struct histogram whole_us;
    struct histogram work_us;
};

struct arrival {
    struct request_measures *kind;
    gint64 time_us;
};

struct measures *measures_new(void)
{
    struct measures *measures = g_new0(struct measures, 1);

    measures->since_us = g_get_real_time();
    measures->started_us = g_get_monotonic_time();
    measures->open = g_array_new(FALSE, FALSE, sizeof(struct arrival));
    measures->taken = g_array_new(FALSE, FALSE, sizeof(struct arrival));
    return measures;
}

void measures_free(struct measures *measures)
{
    for (uint32_t type = 0; type < COUNTED_TYPES; type++)
        g_free(measures->requests[type]);
    g_array_unref(measures->open);
    g_array_unref(measures->taken);
    g_free(measures);
}

static struct request_measures *measures_of(struct measures *measures, uint32_t type)
{
    if (type >= COUNTED_TYPES || (!measures->requests[type] && !message_form(type)))
        type = 0;
    if (!measures->requests[type])
        measures->requests[type] = g_new0(struct request_measures, 1);
    return measures->requests[type];
}

void measures_note_request(struct measures *measures, uint32_t type, gint64 began_us,
                           bool is_answered)
{
    struct arrival arrival = {measures_of(measures, type), began_us};
    gint64 work_us = g_get_monotonic_time() - began_us;

    histogram_add(&arrival.kind->work_us, work_us);
    if (is_answered)
        histogram_add(&arrival.kind->whole_us, work_us);
    else
        g_array_append_val(measures->open, arrival);
}

void measures_take_batch(struct measures *measures)
{
    g_array_append_vals(measures->taken, measures->open->data, measures->open->len);
    g_array_set_size(measures->open, 0);
}

void measures_note_delivery(struct measures *measures)
{
    gint64 now_us = g_get_monotonic_time();

    for (guint i = 0; i < measures->taken->len; i++) {
        const struct arrival *arrival = &g_array_index(measures->taken, struct arrival, i);

        histogram_add(&arrival->kind->whole_us, now_us - arrival->time_us);
    }
    g_array_set_size(measures->taken, 0);
}

static void add_number(GArray *list, enum statistic_kind kind, const char *name, const char *label,
                       uint64_t number)
{
    g_array_append_vals(list, &(struct statistic){g_strdup(name), g_strdup(label), kind, number},
                        1);
}

static void add_histogram(GArray *list, const char *name, const char *label,
                          const struct histogram *histogram)
{
    struct statistic statistic = {g_strdup(name), g_strdelimit(g_strdup(label), " ", '_'),
                                  STATISTIC_HISTOGRAM};

    histogram_describe(histogram, &statistic);
    g_array_append_val(list, statistic);
}

static void add_requests(GArray *list, const struct measures *measures, bool of_work)
{
    for (uint32_t type = 0; type < COUNTED_TYPES; type++) {
        const struct request_measures *kind = measures->requests[type];

        if (kind)
            add_histogram(list, of_work ? "request_work_us" : "request_us",
                          type ? message_form(type)->name : "unknown",
                          of_work ? &kind->work_us : &kind->whole_us);
    }
}

struct statistics measures_describe(const struct measures *measures, const struct job_counts *jobs,
                                    struct connection_counts connections)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct statistic));

    add_number(list, STATISTIC_COUNTER, "uptime_ms", "",
               (uint64_t)(g_get_monotonic_time() - measures->started_us) / 1000);
    add_number(list, STATISTIC_GAUGE, "connections", "moms", connections.moms);
    add_number(list, STATISTIC_GAUGE, "connections", "clients", connections.clients);
    add_number(list, STATISTIC_GAUGE, "connections", "handshakes", connections.handshakes);
    add_number(list, STATISTIC_COUNTER, "connections_accepted", "", connections.accepted);
    add_number(list, STATISTIC_COUNTER, "jobs", "submitted", jobs->submitted);
    add_number(list, STATISTIC_COUNTER, "jobs", "started", jobs->started);
    add_number(list, STATISTIC_COUNTER, "jobs", "ended", jobs->ended);
    add_number(list, STATISTIC_COUNTER, "jobs", "requeued", jobs->requeued);
    add_number(list, STATISTIC_COUNTER, "jobs", "cancelled", jobs->cancelled);
    add_histogram(list, "turn_us", "", &measures->turn_us);
    add_histogram(list, "turn_cpu_us", "", &measures->turn_cpu_us);
    add_histogram(list, "settle_us", "", &measures->settle_us);
    add_histogram(list, "commit_us", "", &measures->commit_us);
    add_histogram(list, "commit_bytes", "", &measures->commit_bytes);
    add_histogram(list, "commit_writes", "", &measures->commit_writes);
    add_requests(list, measures, false);
    add_requests(list, measures, true);

    guint count = list->len;

    return (struct statistics){measures->since_us, {count, (void *)g_array_free(list, FALSE)}};
}
