/* A table with a column for each component of a priority: its share of the whole, and in
 * parentheses what each of its factors adds. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "clients/policy/diagnose/reports.h"
#include "clients/policy/workload.h"
#include "lib/model/policy.h"

#define LEAST_WIDTH 5

static const struct attr components[COMPONENT_COUNT] = {
    {"credentials", "Cred"}, {"fairshare", "FS"}, {"size", "Res"}, {"service", "Serv"}};

static const char *const factor_labels[FACTOR_COUNT] = {
    "User",  "Group", "Accnt", "Class", "QOS", "Job",   "User", "Group", "Accnt",
    "Class", "QOS",   "Node",  "Proc",  "Mem", "WTime", "PS",   "QTime", "XFctr"};

struct figures {
    double components[COMPONENT_COUNT];
    double factors[FACTOR_COUNT]; /* times their weights */
};

struct table {
    double weights[FACTOR_COUNT];
    int widths[FACTOR_COUNT]; /* 0 for a factor that is not shown */
};

static char *weight_name(enum factor factor)
{
    return g_strconcat("weight_", factor_name(factor), NULL);
}

static bool fetch_weights(struct table *table, struct client *client, GError **error)
{
    g_autoptr(GString) wanted = g_string_new(NULL);

    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++) {
        g_autofree char *name = weight_name(factor);

        g_string_append_printf(wanted, "%s%s", factor ? "," : "", name);
    }

    g_autoptr(Object) server = object_fetch(client, OBJECT_SERVER, NULL, wanted->str, error);

    for (enum factor factor = 0; server && factor < FACTOR_COUNT; factor++) {
        g_autofree char *name = weight_name(factor);

        table->weights[factor] = object_real(server, name);
    }
    return server != NULL;
}

static struct figures figures_of(const struct table *table, const struct object_status *job)
{
    g_auto(object_status) by_component = object_pairs(job, "priority_components");
    g_auto(object_status) by_factor = object_pairs(job, "priority_factors");
    struct figures figures;

    for (enum component component = 0; component < COMPONENT_COUNT; component++)
        figures.components[component] = object_real(&by_component, components[component].name);
    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
        figures.factors[factor] =
            object_real(&by_factor, factor_name(factor)) * table->weights[factor];
    return figures;
}

static void widen(struct table *table, enum factor factor, double value)
{
    int needed =
        MAX(snprintf(NULL, 0, "%.1f", value), snprintf(NULL, 0, "%.15g", table->weights[factor]));

    table->widths[factor] = MAX(table->widths[factor], MAX(needed, LEAST_WIDTH));
}

/* The time queued is shown from the start, although it is 0 at first. */
static void choose_columns(struct table *table, const GPtrArray *rows, bool all)
{
    for (guint i = 0; i < rows->len; i++) {
        struct figures figures = figures_of(table, ((const struct row *)rows->pdata[i])->job);

        for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
            if (table->weights[factor] != 0
                && (all || figures.factors[factor] != 0 || factor == FACTOR_QUEUE_TIME))
                widen(table, factor, figures.factors[factor]);
    }
}

/* `cells` has the text for each component, and then for each factor. */
static void print_line(const struct table *table, const char *start, const GPtrArray *cells)
{
    fputs(start, stdout);
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        bool open = false;

        for (enum factor factor = 0; factor < FACTOR_COUNT; factor++) {
            if (!table->widths[factor] || factor_component(factor) != component)
                continue;
            if (!open)
                printf(" %5s", (const char *)cells->pdata[component]);
            printf("%c%*s", open ? ':' : '(', table->widths[factor],
                   (const char *)cells->pdata[COMPONENT_COUNT + factor]);
            open = true;
        }
        fputs(open ? ")" : "", stdout);
    }
    putchar('\n');
}

static void print_headings(const struct table *table)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    g_autoptr(GPtrArray) weights = g_ptr_array_new_with_free_func(g_free);

    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        g_ptr_array_add(labels, (char *)components[component].value);
        g_ptr_array_add(weights, g_strdup("1"));
    }
    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++) {
        g_ptr_array_add(labels, (char *)factor_labels[factor]);
        g_ptr_array_add(weights, g_strdup_printf("%.15g", table->weights[factor]));
    }
    print_line(table, "Job                    PRIORITY* ", labels);
    print_line(table, "             Weights   --------  ", weights);
    putchar('\n');
}

/* What lowers a priority has as much of a part in it as what raises it. */
static double magnitude(const struct figures *figures)
{
    double sum = 0;

    for (enum component component = 0; component < COMPONENT_COUNT; component++)
        sum += fabs(figures->components[component]);
    return sum;
}

static void print_figures(const struct table *table, const char *start,
                          const struct figures *figures)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);

    for (enum component component = 0; component < COMPONENT_COUNT; component++)
        g_ptr_array_add(cells,
                        g_strdup_printf("%.1f", percent_of(fabs(figures->components[component]),
                                                           magnitude(figures))));
    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
        g_ptr_array_add(cells, g_strdup_printf("%.1f", figures->factors[factor]));
    print_line(table, start, cells);
}

/* A cap on a component takes from each of its factors alike. */
static void add_contributions(const struct figures *job, struct figures *sums)
{
    double uncapped[COMPONENT_COUNT] = {0};

    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
        uncapped[factor_component(factor)] += fabs(job->factors[factor]);
    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++) {
        enum component component = factor_component(factor);
        double part = fabs(job->factors[factor]);

        if (part > 0)
            sums->factors[factor] += fabs(job->components[component]) * part / uncapped[component];
    }
    for (enum component component = 0; component < COMPONENT_COUNT; component++)
        sums->components[component] += fabs(job->components[component]);
}

static void print_jobs(const struct table *table, const GPtrArray *rows)
{
    struct figures sums = {0};

    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        struct figures figures = figures_of(table, row->job);
        g_autofree char *start =
            g_strdup_printf("%-20s %10.0f%c ", row->name, object_real(row->job, "start_priority"),
                            object_number(row->job, "priority_tier", 0) == TIER_SYSTEM ? '*' : ' ');

        print_figures(table, start, &figures);
        add_contributions(&figures, &sums);
    }
    for (enum factor factor = 0; factor < FACTOR_COUNT; factor++)
        sums.factors[factor] = percent_of(sums.factors[factor], magnitude(&sums));
    putchar('\n');
    print_figures(table, "Percent Contribution   --------  ", &sums);
    printf("\n* indicates system prio set on job\n");
}

bool report_priorities(const struct command *command, GError **error)
{
    struct table table = {0};
    g_auto(Workload) workload = {0};

    if (!fetch_weights(&table, command->client, error)
        || !workload_fetch(&workload, command->client, NULL,
                           WORKLOAD_ATTRIBUTES ",priority_components,priority_factors", error))
        return false;

    const GPtrArray *rows = workload.sections[SECTION_IDLE];

    printf("diagnosing job priority information (partition: ALL)\n\n");
    if (!rows->len) {
        puts("no idle jobs in queue");
        return true;
    }
    choose_columns(&table, rows, command_has(command, 'v'));
    print_headings(&table);
    print_jobs(&table, rows);
    return true;
}
