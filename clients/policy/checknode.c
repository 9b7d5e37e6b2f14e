#include <inttypes.h>
#include <stdio.h>

#include "clients/policy/bookings.h"
#include "clients/policy/command.h"
#include "clients/policy/nodes.h"
#include "lib/model/node_status.h"
#include "lib/wire/details.h"

static const struct program program = {
    "checknode",
    "[-v] NODE...",
    "Show a node's state, its resources, and the jobs and reservations that have it.",
    (const struct flag[]){
        {'v', NULL, "also show all that its mom last reported"},
        {'A', NULL, .lacks = "one-line form of checknode; pbsnodes -F json is for programs"},
        MAUI_FLAGS,
    },
};

static void print_resources(const struct object_status *node, const char *label, const char *family)
{
    g_autofree char *memory_name = g_strconcat(family, ".mem", NULL);
    const char *gpus = attrs_get_member(&node->attributes, family, "ngpus") ?: "0";
    int64_t memory = object_megabytes(node, memory_name);

    printf("%-10s Resources: PROCS: %s", label,
           attrs_get_member(&node->attributes, family, "ncpus") ?: "0");
    if (memory)
        printf("  MEM: %" PRId64 "M", memory);
    if (*gpus != '0')
        printf("  GPUS: %s", gpus);
    putchar('\n');
}

static void print_node(const struct object_status *node, bool verbose)
{
    g_auto(object_status) status = {.attributes = node_status_items(&node->attributes)};
    g_auto(GStrv) features = object_items(node, "properties");

    printf("checking node %s\n\nState:  %8s\n", node->name, node_maui_state(node));
    print_resources(node, "Configured", "resources_available");
    print_resources(node, "Dedicated", "resources_assigned");
    printf("Opsys:      %8s  Arch:      %6s\n", object_text(&status, "opsys", "[NONE]"),
           object_text(&status, "arch", "[NONE]"));
    printf("Load:       %8.3f\nFeatures:   ", object_real(&status, "loadave"));
    for (char **feature = features; *feature; feature++)
        printf("[%s]", *feature);
    puts(*features ? "" : "[NONE]");
    if (object_text(node, "note", NULL))
        printf("Note:       %s\n", object_text(node, "note", NULL));
    if (object_text(&status, STATUS_MESSAGE, NULL))
        printf("Message:    %s\n", object_text(&status, STATUS_MESSAGE, NULL));
    if (verbose)
        printf("Status:     %s\n", object_text(node, "status", "[NONE]"));
}

static void print_bookings(const GPtrArray *bookings, const char *node, int64_t now)
{
    g_autoptr(GString) jobs = g_string_new(NULL);
    bool any = false;

    printf("\nReservations:\n");
    for (guint i = 0; i < bookings->len; i++) {
        const struct booking *booking = bookings->pdata[i];
        const char *cpus = attrs_get(&booking->cpus, node);

        if (!cpus)
            continue;
        any = true;
        printf("  %s '%s'(x%s)  %s -> %s (%s)\n", booking_type(booking), booking->name, cpus,
               span_cell(booking->period.start - now).text,
               span_cell(time_between(now, booking->period.end)).text,
               span_cell(period_length(booking->period)).text);
        if (booking->active)
            g_string_append_printf(jobs, "%s%s", jobs->len ? "," : "", booking->name);
    }
    if (!any)
        puts("  [NONE]");
    if (jobs->len)
        printf("JobList:  %s\n", jobs->str);
    putchar('\n');
}

static bool check_node(struct command *command, const char *name, GError **error)
{
    g_autoptr(Object) node =
        object_fetch(command->client, OBJECT_NODE, name, NODE_ATTRIBUTES ",status,note", error);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();

    if (!node)
        return reword_unknown(error, name);
    g_ptr_array_add(nodes, node);

    g_autoptr(GPtrArray) bookings = bookings_fetch(command->client, nodes, command->now, error);

    if (!bookings)
        return false;
    print_node(node, command_has(command, 'v'));
    print_bookings(bookings, node->name, command->now);
    return true;
}

static bool check_nodes(struct command *command, GError **error)
{
    return command_for_each(command, 0, "node", check_node, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, check_nodes);
}
