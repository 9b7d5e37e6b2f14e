/* Finished jobs for people: as a table, or in full. */
#include <inttypes.h>
#include <stdio.h>

#include "clients/user/qhist/forms.h"
#include "clients/user/qhist/summary.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define LONGEST_NAME 24
#define LABEL_WIDTH 13

static char *rounded_size(int64_t bytes)
{
    static const char *const units[] = {"kb", "mb", "gb", "tb"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;

    for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        amount /= 1024;
    return g_strdup_printf("%.*g%s", amount < 10 ? 2 : amount < 999 ? 3 : 4, amount, units[unit]);
}

static char *format_figure(enum resource resource, int64_t figure)
{
    if (figure == NO_FIGURE)
        return g_strdup("-");
    return resource_is_time(resource) ? format_duration(figure) : rounded_size(figure);
}

static char *used_and_asked(const struct summary *summary, enum resource resource)
{
    g_autofree char *used = format_figure(resource, summary->used[resource]);
    g_autofree char *asked = format_figure(resource, summary->asked[resource]);

    return g_strconcat(used, "/", asked, NULL);
}

/* How many CPUs it kept busy, on average. */
static char *busy_cpus(const struct summary *summary)
{
    int64_t seconds = summary->used[RESOURCE_WALLTIME];

    return seconds > 0 && summary->used[RESOURCE_CPUT] != NO_FIGURE
             ? g_strdup_printf("%.1f", (double)summary->used[RESOURCE_CPUT] / (double)seconds)
             : g_strdup("-");
}

__attribute__((format(strftime, 3, 0))) static char *
format_moment(const struct attrs *job, const char *name, const char *format)
{
    return attrs_get(job, name) ? format_time(format, attrs_get_number(job, name, 0)) : NULL;
}

static char *cell_of(const char *text)
{
    return text_printable(text ?: "-");
}

static const char *const headings[] = {"Job ID",    "Name",       "User", "Queue",
                                       "Ended",     "Outcome",    "Exit", "Walltime/asked",
                                       "Mem/asked", "CPUs/asked", "Why",  NULL};

static GStrv make_row(const struct object_status *object)
{
    g_auto(Summary) summary = summary_of(object);
    const struct attrs *job = summary.job;
    g_autofree char *name = cell_of(attrs_get(job, "Job_Name"));
    g_autofree char *busy = busy_cpus(&summary);
    char *cells[G_N_ELEMENTS(headings)] = {
        cell_of(summary.id),
        g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_NAME)),
        cell_of(attrs_get(job, "euser")),
        cell_of(attrs_get(job, "queue")),
        format_moment(job, "comp_time", "%m-%d %H:%M") ?: cell_of(NULL),
        cell_of(summary.outcome),
        cell_of(attrs_get(job, "exit_status")),
        used_and_asked(&summary, RESOURCE_WALLTIME),
        used_and_asked(&summary, RESOURCE_MEM),
        g_strdup_printf("%s/%" PRId64, busy, summary.cpus),
        cell_of(summary.reason),
    };

    return g_memdup2(cells, sizeof cells);
}

static void widen(glong *widths, const char *const *row)
{
    for (size_t i = 0; row[i]; i++)
        widths[i] = MAX(widths[i], g_utf8_strlen(row[i], -1));
}

static void print_row(const glong *widths, const char *const *row)
{
    for (size_t i = 0; row[i]; i++)
        printf("%s%*s", row[i], row[i + 1] ? (int)(widths[i] - g_utf8_strlen(row[i], -1)) + 2 : 0,
               "");
    putchar('\n');
}

void print_table(const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    glong widths[G_N_ELEMENTS(headings)] = {0};

    if (jobs->len)
        g_ptr_array_add(rows, g_strdupv((char **)headings));
    for (guint i = 0; i < jobs->len; i++)
        g_ptr_array_add(rows, make_row(jobs->pdata[i]));
    for (guint i = 0; i < rows->len; i++)
        widen(widths, rows->pdata[i]);
    for (guint i = 0; i < rows->len; i++)
        print_row(widths, rows->pdata[i]);
}

static void print_fact(const char *label, const char *value)
{
    g_autofree char *text = value ? text_printable(value) : NULL;

    if (text)
        printf("    %-*s%s\n", LABEL_WIDTH, label, text);
}

static void print_resource(const struct summary *summary, enum resource resource)
{
    int64_t used = summary->used[resource];
    int64_t asked = summary->asked[resource];
    g_autofree char *used_text = format_figure(resource, used);
    g_autofree char *asked_text = format_figure(resource, asked);
    g_autoptr(GString) text = g_string_new(NULL);

    if (used != NO_FIGURE)
        g_string_printf(text, "%s used%s", used_text, asked == NO_FIGURE ? "" : " of ");
    if (asked != NO_FIGURE)
        g_string_append_printf(text, "%s asked", asked_text);
    if (used != NO_FIGURE && asked > 0)
        g_string_append_printf(text, " (%.0f%%)", 100.0 * (double)used / (double)asked);
    print_fact(resource_name(resource), text->len ? text->str : NULL);
}

static void print_job(const struct summary *summary)
{
    static const struct attr facts[] = {
        {"name", "Job_Name"},        {"owner", "Job_Owner"},         {"queue", "queue"},
        {"account", "Account_Name"}, {"project", "project"},         {"tasks", "job_array_request"},
        {"nodes", "exec_host"},      {"starts", "start_count"},      {"output", "Output_Path"},
        {"errors", "Error_Path"},    {"exit status", "exit_status"},
    };
    static const struct attr moments[] = {
        {"submitted", "ctime"}, {"started", "start_time"}, {"ended", "comp_time"}};
    g_autofree char *busy = busy_cpus(summary);
    g_autofree char *cpus =
        *busy == '-' ? g_strdup_printf("%" PRId64 " asked", summary->cpus)
                     : g_strdup_printf("%s busy of %" PRId64 " asked", busy, summary->cpus);

    printf("Job Id: %s\n", summary->id);
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        print_fact(facts[i].name, attrs_get(summary->job, facts[i].value));
    print_fact("outcome", summary->outcome);
    print_fact("why", summary->reason);
    for (size_t i = 0; i < G_N_ELEMENTS(moments); i++) {
        g_autofree char *moment = format_moment(summary->job, moments[i].value, "%F %T");

        print_fact(moments[i].name, moment);
    }
    print_fact("cpus", cpus);
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        print_resource(summary, resource);
    putchar('\n');
}

void print_in_full(const GPtrArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        g_auto(Summary) summary = summary_of(jobs->pdata[i]);

        print_job(&summary);
    }
}
