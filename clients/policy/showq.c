#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "clients/policy/command.h"
#include "clients/policy/nodes.h"
#include "clients/policy/workload.h"
#include "lib/base/text.h"

static const struct program program = {
    "showq",
    "[-b | -i | -r] [-u USER] [-v]",
    "Show the jobs that are active, idle and blocked, in the scheduler's order.",
    (const struct flag[]){
        {'b', NULL, "only the blocked jobs, and what blocks each"},
        {'i', NULL, "only the idle jobs, with their priorities"},
        {'r', NULL, "only the active jobs, with their efficiency"},
        {'u', "USER", "only the jobs of these users"},
        {'v', NULL, "add priorities to -r"},
        {'p', "PARTITION", .lacks = NO_PARTITIONS},
        MAUI_FLAGS,
    },
};

struct picture {
    const struct command *command;
    struct workload workload;
    int64_t cpus; /* these four are of the nodes that run jobs or can */
    int64_t busy_cpus;
    int64_t nodes;
    int64_t busy_nodes;
};

static bool count_nodes(struct picture *picture, GError **error)
{
    g_autoptr(GPtrArray) nodes = nodes_fetch(picture->command->client, error);

    for (guint i = 0; nodes && i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];

        if (list_contains("Down,Drained", node_maui_state(node)))
            continue;
        picture->cpus += node_cpus(node);
        picture->busy_cpus += MIN(node_busy_cpus(node), node_cpus(node));
        picture->nodes++;
        picture->busy_nodes += node_busy_cpus(node) > 0;
    }
    return nodes != NULL;
}

static void print_section(const struct picture *picture, enum section section, const char *title)
{
    const GPtrArray *rows = picture->workload.sections[section];
    bool active = section == SECTION_ACTIVE;

    printf("%s\n%-18s %8s %10s %5s %11s %20s\n\n", title, "JOBNAME", "USERNAME", "STATE", "PROC",
           active ? "REMAINING" : "WCLIMIT", active ? "STARTTIME" : "QUEUETIME");
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];

        printf("%-18s %8s %10s %5s %11s  %19s\n", row->name, object_text(row->job, "euser", "-"),
               row->state, object_text(row->job, "cpu_count", "0"),
               span_cell((active ? job_time_left : job_walltime)(row->job)).text,
               moment_cell(object_number(row->job, active ? "start_time" : "qtime", 0)).text);
    }
    putchar('\n');
}

static void print_use(const char *label, int64_t busy, int64_t all, const char *what)
{
    printf("%21s %4" PRId64 " of %4" PRId64 " %-17s (%.2f%%)\n", label, busy, all, what,
           percent_of((double)busy, (double)all));
}

static void print_overview(const struct picture *picture)
{
    int64_t active = workload_count(&picture->workload, SECTION_ACTIVE);
    int64_t idle = workload_count(&picture->workload, SECTION_IDLE);
    int64_t blocked = workload_count(&picture->workload, SECTION_BLOCKED);
    g_autofree char *label = g_strdup_printf("%" PRId64 " Active Job%-4s", active, plural(active));

    print_section(picture, SECTION_ACTIVE, "ACTIVE JOBS--------------------");
    print_use(label, picture->busy_cpus, picture->cpus, "Processors Active");
    if (picture->nodes != picture->cpus)
        print_use("", picture->busy_nodes, picture->nodes, "Nodes Active");
    print_section(picture, SECTION_IDLE, "\nIDLE JOBS----------------------");
    printf("%" PRId64 " Idle Job%1s\n", idle, plural(idle));
    print_section(picture, SECTION_BLOCKED, "\nBLOCKED JOBS----------------");
    printf("Total Jobs: %" PRId64 "   Active Jobs: %" PRId64 "   Idle Jobs: %" PRId64
           "   Blocked Jobs: %" PRId64 "\n",
           active + idle + blocked, active, idle, blocked);
}

static double expansion_factor(const struct object_status *job, int64_t wait_end)
{
    int64_t waited = MAX(wait_end - object_number(job, "qtime", wait_end), 0);

    return 1 + (double)waited / (double)job_walltime(job);
}

/* Two characters of it, however many bytes they have. */
static char *short_qos(const struct object_status *job)
{
    const char *qos = object_text(job, "Resource_List.qos", "-");

    return g_utf8_substring(qos, 0, MIN(g_utf8_strlen(qos, -1), 2));
}

static void print_idle(const struct picture *picture)
{
    const GPtrArray *rows = picture->workload.sections[SECTION_IDLE];
    double backlog_hours = 0;

    printf("%18s %11s %8s %2s %9s %8s %6s %11s %9s %20s\n\n", "JobName", "Priority", "XFactor", "Q",
           "User", "Group", "Procs", "WCLimit", "Class", "SystemQueueTime");
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        const struct object_status *job = row->job;
        g_autofree char *qos = short_qos(job);

        printf("%18s%c%11.0f %8.1f %2s %9s %8s %6s %11s %9s %20s\n", row->name,
               object_text(job, "reserved_start", NULL) ? '*' : ' ',
               object_real(job, "start_priority"), expansion_factor(job, picture->command->now),
               qos, object_text(job, "euser", "-"), object_text(job, "egroup", "-"),
               object_text(job, "cpu_count", "0"), span_cell(job_walltime(job)).text,
               object_text(job, "queue", "-"), moment_cell(object_number(job, "qtime", 0)).text);
        if (job_walltime(job) != ENDLESS)
            backlog_hours += (double)row->count * object_real(job, "cpu_count")
                           * (double)job_walltime(job) / 3600;
    }
    printf("\nJobs: %" PRId64 "  Total Backlog:  %.2f ProcHours  (%.2f Hours)\n",
           workload_count(&picture->workload, SECTION_IDLE), backlog_hours,
           backlog_hours / (double)MAX(picture->cpus, 1));
}

static char *efficiency(const struct object_status *job)
{
    double offered =
        (double)object_seconds(job, "resources_used.walltime", 0) * object_real(job, "cpu_count");
    int64_t used = object_seconds(job, "resources_used.cput", -1);

    return offered > 0 && used >= 0 ? g_strdup_printf("%.2f", percent_of((double)used, offered))
                                    : g_strdup("------");
}

static void print_active_row(const struct row *row, bool with_priority)
{
    const struct object_status *job = row->job;
    const char *hosts = object_text(job, "exec_host", "-");
    int64_t start = object_number(job, "start_time", 0);
    g_autofree char *effic = efficiency(job);
    g_autofree char *qos = short_qos(job);

    printf("%18s%c %c", row->name, attrs_is_true(&job->attributes, "backfilled") ? '+' : ' ',
           *row->state);
    if (with_priority)
        printf(" %6.0f", object_real(job, "start_priority"));
    printf(" DEF %6s %8.1f %2s %9s %8s %8.*s %5s %11s  %19s\n", effic, expansion_factor(job, start),
           qos, object_text(job, "euser", "-"), object_text(job, "egroup", "-"),
           (int)strcspn(hosts, "/"), hosts, object_text(job, "cpu_count", "0"),
           span_cell(job_time_left(job)).text, moment_cell(start).text);
}

static void print_active(const struct picture *picture)
{
    const GPtrArray *rows = picture->workload.sections[SECTION_ACTIVE];
    bool with_priority = command_has(picture->command, 'v');

    printf("%18s  S%s Par %6s %8s %2s %9s %8s %8s %5s %11s  %19s\n\n", "JobName",
           with_priority ? "   prio" : "", "Effic", "XFactor", "Q", "User", "Group", "MHost",
           "Procs", "Remaining", "StartTime");
    for (guint i = 0; i < rows->len; i++)
        print_active_row(rows->pdata[i], with_priority);
    printf("\n%3u Jobs   %5" PRId64 " of %5" PRId64 " Processors Active (%.2f%%)\n", rows->len,
           picture->busy_cpus, picture->cpus,
           percent_of((double)picture->busy_cpus, (double)picture->cpus));
}

/* An array has one reason, which is not that of its held tasks if others come before them. */
static const char *row_reason(const struct row *row)
{
    const char *eligibility = object_text(row->job, "eligibility", NULL);

    if (text_equal(row->state, "Hold") && text_equal(eligibility, "eligible"))
        return "held, or waiting for a time";
    return object_text(row->job, "wait_reason", row->state);
}

static void print_blocked(const struct picture *picture)
{
    const GPtrArray *rows = picture->workload.sections[SECTION_BLOCKED];

    printf("%18s %9s %20s\n\n", "JobName", "User", "Reason");
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];

        printf("%18s %9s %s\n", row->name, object_text(row->job, "euser", "-"), row_reason(row));
    }
}

static const struct view {
    int key;
    const char *wanted;
    void (*print)(const struct picture *picture);
} views[] = {
    {'b', WORKLOAD_ATTRIBUTES ",wait_reason", print_blocked},
    {'i', WORKLOAD_ATTRIBUTES ",reserved_start", print_idle},
    {'r', WORKLOAD_ATTRIBUTES ",resources_used,exec_host,backfilled", print_active},
    {0, WORKLOAD_ATTRIBUTES, print_overview},
};

static bool show_queue(struct command *command, GError **error)
{
    struct picture picture = {command};
    const struct view *view = views;

    command_limit_operands(command, 0);
    command_allow_one_of(command, "bir");
    while (view->key && !command_has(command, view->key))
        view++;

    bool fetched = workload_fetch(&picture.workload, command->client, command_value(command, 'u'),
                                  view->wanted, error)
                && count_nodes(&picture, error);

    if (fetched)
        view->print(&picture);
    workload_clear(&picture.workload);
    return fetched;
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, show_queue);
}
