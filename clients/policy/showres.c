#include <inttypes.h>
#include <stdio.h>

#include "clients/policy/bookings.h"
#include "clients/policy/command.h"
#include "clients/policy/nodes.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

static const struct program program = {
    "showres",
    "[-gnrsv] [RESERVATION | JOB]",
    "Show the reservations of operators, of active jobs and of the next jobs to start.",
    (const struct flag[]){
        {'g', NULL, "as -n, with the node's name on every line"},
        {'n', NULL, "show them node by node"},
        {'r', NULL, "as -n, with times in seconds from now"},
        {'s', NULL, "a summary, with users"},
        {'v', NULL, "add the year to dates"},
        {'p', "PARTITION", .lacks = NO_PARTITIONS},
        MAUI_FLAGS,
    },
};

/* One reservation's part of one node. */
struct part {
    const struct booking *booking;
    const char *cpus;
};

static char *start_date(const struct command *command, const struct booking *booking)
{
    return command_has(command, 'v') ? format_date(booking->period.start)
                                     : g_strdup(moment_cell(booking->period.start).text);
}

static void print_list(const struct command *command, const GPtrArray *bookings)
{
    printf("Reservations\n\n%-18s %5s %1s %11s %11s %11s %9s %s\n\n", "ReservationID", "Type", "S",
           "Start", "End", "Duration", "N/P   ", "StartTime");
    for (guint i = 0; i < bookings->len; i++) {
        const struct booking *booking = bookings->pdata[i];
        g_autofree char *date = start_date(command, booking);

        printf("%-18s %5s %.1s %11s %11s %11s %4" PRId64 "/%-4" PRId64 " %s\n", booking->name,
               booking_type(booking), booking->state ?: "-",
               span_cell(booking->period.start - command->now).text,
               span_cell(time_between(command->now, booking->period.end)).text,
               span_cell(period_length(booking->period)).text, booking_node_count(booking),
               booking_cpu_count(booking), date);
    }
    printf("\n%u reservation%s located\n", bookings->len, plural(bookings->len));
}

static void print_summary(const struct command *command, const GPtrArray *bookings)
{
    printf("%20s %10s S %12s %12s %5s\n\n", "JobName", "User", "StartTime", "EndTime", "Count");
    for (guint i = 0; i < bookings->len; i++) {
        const struct booking *booking = bookings->pdata[i];

        printf("%20s %10s %.1s %12s %12s %5" PRId64 "\n", booking->name, booking->user ?: "N/A",
               booking->state ?: "-", span_cell(booking->period.start - command->now).text,
               span_cell(time_between(command->now, booking->period.end)).text,
               booking_cpu_count(booking));
    }
}

static void print_times(const struct command *command, const struct booking *booking)
{
    struct period period = booking->period;
    g_autofree char *date = start_date(command, booking);

    if (!command_has(command, 'r'))
        printf("%11s %11s  %s\n", span_cell(period.start - command->now).text,
               span_cell(period_length(period)).text, date);
    else if (period.end == ENDLESS)
        printf("%8" PRId64 " --> INFINITE  (INFINITE)\n", period.start - command->now);
    else
        printf("%8" PRId64 " --> %8" PRId64 "  (%08" PRId64 ")\n", period.start - command->now,
               period.end - command->now, period_length(period));
}

/* An array of struct part for the name of each node that has any. */
static GHashTable *parts_by_node(const GPtrArray *bookings)
{
    GHashTable *table =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);

    for (guint i = 0; i < bookings->len; i++) {
        const struct booking *booking = bookings->pdata[i];

        ATTRS_FOREACH (each, &booking->cpus) {
            if (!g_hash_table_contains(table, each.name))
                g_hash_table_insert(table, (char *)each.name,
                                    g_array_new(FALSE, FALSE, sizeof(struct part)));
            g_array_append_vals(g_hash_table_lookup(table, each.name),
                                &(struct part){booking, each.value}, 1);
        }
    }
    return table;
}

static void print_node_heading(const struct command *command)
{
    printf("reservations on %s\n\n%20s  %9s %18s %10s %4s ", moment_cell(command->now).text,
           "NodeName", "Type", "ReservationID", "JobState", "Task");
    if (command_has(command, 'r'))
        printf("%8s --> %8s  (%8s)\n\n", "Start", "End", "Duration");
    else
        printf("%11s %11s %*s\n\n", "Start", "Duration", command_has(command, 'v') ? 25 : 20,
               "StartTime");
}

static void print_by_node(const struct command *command, const GPtrArray *bookings,
                          const GPtrArray *nodes)
{
    g_autoptr(GHashTable) table = parts_by_node(bookings);

    print_node_heading(command);
    for (guint i = 0; i < nodes->len; i++) {
        const char *node = ((const struct object_status *)nodes->pdata[i])->name;
        const GArray *parts = g_hash_table_lookup(table, node);

        for (guint k = 0; parts && k < parts->len; k++) {
            const struct part *part = &g_array_index(parts, struct part, k);

            printf("%20s  %9s %18s %10s %4s ", k == 0 || command_has(command, 'g') ? node : "",
                   booking_type(part->booking), part->booking->name, part->booking->state ?: "N/A",
                   part->cpus);
            print_times(command, part->booking);
        }
    }
    printf("%u nodes reserved\n", g_hash_table_size(table));
}

static bool keep_only(GPtrArray *bookings, const char *name, GError **error)
{
    for (guint i = bookings->len; i-- > 0;) {
        const struct booking *booking = bookings->pdata[i];

        if (g_ascii_strcasecmp(booking->name, name) != 0
            && g_ascii_strcasecmp(booking->owner, name) != 0)
            g_ptr_array_remove_index(bookings, i);
    }
    return bookings->len || fail(error, PBSE_IVALREQ, "cannot locate reservation '%s'", name);
}

static bool show_reservations(struct command *command, GError **error)
{
    const char *name = command->arguments.operands[0];

    command_limit_operands(command, 1);

    g_autoptr(GPtrArray) nodes = nodes_fetch(command->client, error);
    g_autoptr(GPtrArray) bookings =
        nodes ? bookings_fetch(command->client, nodes, command->now, error) : NULL;

    if (!bookings || (name && !keep_only(bookings, name, error)))
        return false;
    if (command_has(command, 's'))
        print_summary(command, bookings);
    else if (arguments_have_any(&command->arguments, "gnr"))
        print_by_node(command, bookings, nodes);
    else
        print_list(command, bookings);
    return true;
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, show_reservations);
}
