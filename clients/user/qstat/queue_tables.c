/* The tables of queues, and that of the server. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "clients/user/qstat/layout.h"

/* One figure of state_count, by its label. */
static int64_t jobs_in(const struct object_status *object, const char *label)
{
    const char *at = strstr(attrs_get(&object->attributes, "state_count") ?: "", label);

    return at ? g_ascii_strtoll(at + strlen(label), NULL, 10) : 0;
}

static void print_counts(const struct object_status *object)
{
    static const char *const labels[] = {
        "Queued:", "Running:", "Held:", "Waiting:", "Transit:", "Exiting:"};

    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        printf(" %5" PRId64, jobs_in(object, labels[i]));
}

static void open_queues(struct sheet *sheet)
{
    puts("Queue              Max    Tot   Ena   Str   Que   Run   Hld   Wat   Trn   Ext T   Cpt");
    puts("----------------   ---   ----    --    --   ---   ---   ---   ---   ---   --- -   ---");
}

static void queue_row(struct sheet *sheet, const struct object_status *queue)
{
    printf("%-16.16s %5s %6s %5s %5s", queue->name, cell(queue, "max_running", "0"),
           cell(queue, "total_jobs", "0"),
           attrs_is_true(&queue->attributes, "enabled") ? "yes" : "no",
           attrs_is_true(&queue->attributes, "started") ? "yes" : "no");
    print_counts(queue);
    printf(" %.1s %5" PRId64 "\n", cell(queue, "queue_type", "-"), jobs_in(queue, "Complete:"));
}

const struct layout layout_queues = {OBJECT_QUEUE, NULL, open_queues, queue_row};

static void open_limits(struct sheet *sheet)
{
    printf("\nserver: %s\n\n", sheet->server);
    puts("Queue            Memory CPU Time Walltime Node  Run Que Lm  State");
    puts("---------------- ------ -------- -------- ----  --- --- --  -----");
}

static void limits_row(struct sheet *sheet, const struct object_status *queue)
{
    int64_t running = jobs_in(queue, "Running:") + jobs_in(queue, "Exiting:");
    int64_t queued =
        jobs_in(queue, "Queued:") + jobs_in(queue, "Held:") + jobs_in(queue, "Waiting:");
    g_autofree char *memory = size_cell(sheet, cell(queue, "resources_max.mem", "--  "));

    printf(
        "%-16.16s %6s %8s %8s %5s %3" PRId64 " %3" PRId64 " %2s   %c %c\n", queue->name, memory,
        cell(queue, "resources_max.cput", "--   "), cell(queue, "resources_max.walltime", "--   "),
        cell(queue, "resources_max.nodect", "-- "), running, queued,
        cell(queue, "max_running", "--"), attrs_is_true(&queue->attributes, "enabled") ? 'E' : 'D',
        attrs_is_true(&queue->attributes, "started") ? 'R' : 'S');
    sheet->running += running;
    sheet->queued += queued;
}

static void close_limits(struct sheet *sheet)
{
    printf("%47s----- -----\n%47s%5" PRId64 " %5" PRId64 "\n", "", "", sheet->running,
           sheet->queued);
}

const struct layout layout_queue_limits = {OBJECT_QUEUE, NULL, open_limits, limits_row,
                                           close_limits};

static void open_server(struct sheet *sheet)
{
    puts("Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext   Com Status");
    puts("----------------   ---   ---   ---   ---   ---   ---   ---   ---   --- ----------");
}

static void server_row(struct sheet *sheet, const struct object_status *server)
{
    printf("%-16.16s %5s %5s", server->name, cell(server, "max_running", "0"),
           cell(server, "total_jobs", "0"));
    print_counts(server);
    printf(" %5" PRId64 " %-10s\n", jobs_in(server, "Complete:"), cell(server, "server_state", ""));
}

const struct layout layout_server = {OBJECT_SERVER, NULL, open_server, server_row};
