/* The cluster's figures are those of the summary, and the server's own those of pbs_stats. */
#include "clients/web/metrics.h"

#include "lib/base/text.h"

/* The bounds of buckets are the powers of 4 between these. The server's have them as bounds too. */
#define LEAST_BOUND_US (UINT64_C(1) << 6)
#define GREATEST_BOUND_US (UINT64_C(1) << 24)

struct page {
    GString *text;
    const char *family;
};

static const struct server_family {
    const char *statistic;
    const char *name;
    const char *type;
    const char *label;
    const char *help;
} server_families[] = {
    {"jobs", "job_events_total", "counter", "event", "What has happened to jobs and their runs."},
    {"connections", "server_connections", "gauge", "kind", "Open connections. A mom has two."},
    {"connections_accepted", "server_connections_accepted_total", "counter", NULL,
     "Connections that the server has accepted."},
    {"turn_us", "server_turn_seconds", "histogram", NULL, "Turns of the server's loop."},
    {"settle_us", "server_scheduling_seconds", "histogram", NULL,
     "The part of each turn that goes to scheduling and timers."},
    {"commit_us", "server_commit_seconds", "histogram", NULL, "Commits to the store."},
    {"request_us", "server_request_seconds", "histogram", "type",
     "From a request's arrival until its change is durable."},
};

static void begin(struct page *page, const char *family, const char *type, const char *help)
{
    page->family = family;
    g_string_append_printf(page->text, "# HELP capstan_%s %s\n# TYPE capstan_%s %s\n", family, help,
                           family, type);
}

/* `labels` are names and values in turn, up to a NULL in place of either. */
static void add_part(struct page *page, const char *suffix, const char *const *labels, double value)
{
    const char *const *label = labels;

    g_string_append_printf(page->text, "capstan_%s%s", page->family, suffix);
    for (; label[0] && label[1]; label += 2) {
        g_autofree char *printable = text_printable(label[1]);
        g_autoptr(GString) escaped = g_string_new(printable);

        g_string_replace(escaped, "\\", "\\\\", 0);
        g_string_replace(escaped, "\"", "\\\"", 0);
        g_string_append_printf(page->text, "%c%s=\"%s\"", label == labels ? '{' : ',', label[0],
                               escaped->str);
    }
    g_string_append_printf(page->text, "%s %.16g\n", label == labels ? "" : "}", value);
}

#define ADD(page, value, ...) add_part(page, "", (const char *[]){__VA_ARGS__, NULL}, value)

static const char *text_in(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static double figure_in(const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);

    return json_is_true(value) ? 1 : json_number_value(value);
}

/* They add up to the total, which is left out. */
static void add_states(struct page *page, json_t *counts, const char *queue)
{
    const char *state;
    json_t *count;

    json_object_foreach (counts, state, count)
        if (!text_equal(state, "total"))
            ADD(page, json_number_value(count), "state", state, "queue", queue);
}

static void add_for_queues(struct page *page, const json_t *queues, const char *name)
{
    for (size_t i = 0; i < json_array_size(queues); i++)
        ADD(page, figure_in(json_array_get(queues, i), name), "queue",
            text_in(json_array_get(queues, i), "name"));
}

static void add_cluster(struct page *page, const json_t *summary)
{
    const json_t *queues = json_object_get(summary, "queues");

    begin(page, "server_info", "gauge", "The server's name and version.");
    ADD(page, 1, "server", text_in(summary, "server"), "version", text_in(summary, "version"));
    begin(page, "scheduling", "gauge", "Whether the server starts jobs.");
    ADD(page, figure_in(summary, "scheduling"), NULL);
    begin(page, "nodes", "gauge", "Nodes, by state.");
    add_states(page, json_object_get(summary, "nodes"), NULL);
    begin(page, "cpus", "gauge", "The CPUs of all nodes, by state.");
    add_states(page, json_object_get(summary, "cpus"), NULL);
    begin(page, "gpus", "gauge", "The GPUs of all nodes, by state.");
    add_states(page, json_object_get(summary, "gpus"), NULL);
    begin(page, "jobs", "gauge", "Jobs and tasks of arrays, by state and queue.");
    for (size_t i = 0; i < json_array_size(queues); i++)
        add_states(page, json_object_get(json_array_get(queues, i), "jobs"),
                   text_in(json_array_get(queues, i), "name"));
    begin(page, "queue_enabled", "gauge", "Whether a queue takes jobs.");
    add_for_queues(page, queues, "enabled");
    begin(page, "queue_started", "gauge", "Whether a queue's jobs may start.");
    add_for_queues(page, queues, "started");
    begin(page, "queue_used_cpus", "gauge", "The CPUs that a queue's running jobs have.");
    add_for_queues(page, queues, "used_cpus");
}

static void add_histogram(struct page *page, const char *label, const struct statistic *histogram)
{
    const char *own[] = {label, histogram->label, NULL};
    const struct bucket *bucket = histogram->buckets.buckets_val;
    uint64_t count = 0;
    u_int taken = 0;

    for (uint64_t bound_us = LEAST_BOUND_US; bound_us <= GREATEST_BOUND_US; bound_us *= 4) {
        g_autofree char *bound = g_strdup_printf("%.6f", (double)bound_us / G_USEC_PER_SEC);

        for (; taken < histogram->buckets.buckets_len && bucket[taken].most <= bound_us; taken++)
            count += bucket[taken].count;
        add_part(page, "_bucket", (const char *[]){"le", bound, own[0], own[1], NULL},
                 (double)count);
    }
    add_part(page, "_bucket", (const char *[]){"le", "+Inf", own[0], own[1], NULL},
             (double)histogram->count);
    add_part(page, "_sum", own, (double)histogram->sum / G_USEC_PER_SEC);
    add_part(page, "_count", own, (double)histogram->count);
}

static void add_server_family(struct page *page, const struct server_family *family,
                              const struct statistics *all)
{
    begin(page, family->name, family->type, family->help);
    for (u_int i = 0; i < all->list.list_len; i++) {
        const struct statistic *statistic = &all->list.list_val[i];

        if (!text_equal(statistic->name, family->statistic))
            continue;
        if (statistic->kind == STATISTIC_HISTOGRAM)
            add_histogram(page, family->label, statistic);
        else
            ADD(page, (double)statistic->count, family->label, statistic->label);
    }
}

static struct page page_new(bool is_up)
{
    struct page page = {g_string_new(NULL)};

    begin(&page, "up", "gauge", "Whether pbs_web has the server's present state.");
    ADD(&page, is_up, NULL);
    return page;
}

char *metrics_of_outage(void)
{
    return g_string_free(page_new(false).text, FALSE);
}

char *metrics_take(const struct view *view)
{
    json_auto_t *summary = view_summary(view, NULL);
    g_auto(statistics) all = {0};

    if (!summary || !client_call(view->client, MSG_STATISTICS, &(struct attrs){0}, &all, NULL))
        return metrics_of_outage();

    struct page page = page_new(true);

    add_cluster(&page, summary);
    begin(&page, "server_start_time_seconds", "gauge", "When the server started.");
    ADD(&page, (double)all.since_us / G_USEC_PER_SEC, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(server_families); i++)
        add_server_family(&page, &server_families[i], &all);
    return g_string_free(page.text, FALSE);
}
