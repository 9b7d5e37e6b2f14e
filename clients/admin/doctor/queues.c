/* Whether a job can get into a queue, and from there be started. */
#include "clients/admin/doctor/checks.h"
#include "lib/base/text.h"

#define FIRST_QUEUE "batch"

static void advise(struct report *report, const char *role, const char *program,
                   const char *arguments)
{
    g_autofree char *command = shell_program(PROGRAM_COMMAND, program);

    report_advice(report, "As %s, run:", role);
    report_command(report, "%s %s", command, arguments);
}

/* Names of queues need no quoting. */
static void advise_setting(struct report *report, const char *object, const char *name,
                           const char *setting, const char *value)
{
    g_autofree char *arguments =
        g_strdup_printf("-c 'set %s%s %s = %s'", object, name, setting, value);

    advise(report, "an operator", "qmgr", arguments);
}

/* The first that runs jobs and takes them; else the first that runs them; else NULL. */
static const char *best_queue(const GPtrArray *queues)
{
    const char *best = NULL;

    for (guint i = 0; i < queues->len; i++) {
        const struct object_status *queue = queues->pdata[i];

        if (!text_equal(object_text(queue, "queue_type", NULL), "Execution"))
            continue;
        if (attrs_is_true(&queue->attributes, "enabled"))
            return queue->name;
        best = best ?: queue->name;
    }
    return best;
}

static void check_queue(const struct object_status *queue, const char *best, struct report *report)
{
    const char *type = object_text(queue, "queue_type", NULL);

    if (!type) {
        report_fault(report, "queue %s has no type", queue->name);
        advise_setting(report, "queue ", queue->name, "queue_type", "Execution");
    } else if (text_equal(type, "Route") && !object_text(queue, "route_destinations", NULL)) {
        report_fault(report, "queue %s routes its jobs nowhere", queue->name);
        advise_setting(report, "queue ", queue->name, best ? "route_destinations" : "queue_type",
                       best ?: "Execution");
    }
    if (!attrs_is_true(&queue->attributes, "enabled")) {
        report_fault(report, "queue %s is disabled, so it refuses jobs", queue->name);
        advise(report, "an operator", "qenable", queue->name);
    }
    if (!attrs_is_true(&queue->attributes, "started")) {
        report_fault(report, "queue %s is stopped, so its jobs wait", queue->name);
        advise(report, "an operator", "qstart", queue->name);
    }
}

static void check_default(const struct object_status *server, const GPtrArray *queues,
                          struct report *report)
{
    const char *name = object_text(server, "default_queue", NULL);
    const struct object_status *first = queues->len ? queues->pdata[0] : NULL;

    if (name && objects_find(queues, name))
        return;
    if (name)
        report_fault(report, "the default queue, %s, does not exist", name);
    else
        report_fault(report, "there is no default queue, so qsub fails without -q");
    advise_setting(report, "server", "", "default_queue",
                   best_queue(queues) ?: (first ? first->name : FIRST_QUEUE));
}

void check_queues(const struct site *site, struct report *report)
{
    g_autoptr(GPtrArray) queues =
        site_fetch(site, OBJECT_QUEUE, "queue_type,enabled,started,route_destinations", report);
    g_autoptr(GPtrArray) servers =
        queues ? site_fetch(site, OBJECT_SERVER, "default_queue", report) : NULL;

    if (!servers || !servers->len)
        return;
    if (!queues->len) {
        report_fault(report, "there is no queue");
        advise(report, "a manager", "qmgr",
               "-c 'create queue " FIRST_QUEUE
               " queue_type = Execution, enabled = true, started = true'");
    }
    for (guint i = 0; i < queues->len; i++)
        check_queue(queues->pdata[i], best_queue(queues), report);
    check_default(servers->pdata[0], queues, report);
    report_otherwise(report, "all are enabled and started, and the default is %s",
                     object_text(servers->pdata[0], "default_queue", ""));
}

void check_scheduling(const struct site *site, struct report *report)
{
    g_autoptr(GPtrArray) servers = site_fetch(site, OBJECT_SERVER, "scheduling,scheduler", report);
    const struct object_status *server = servers && servers->len ? servers->pdata[0] : NULL;

    if (!server)
        return;
    if (!attrs_is_true(&server->attributes, "scheduling")) {
        report_fault(report, "it is off, so no job starts");
        advise_setting(report, "server", "", "scheduling", "true");
    } else if (text_equal(object_text(server, "scheduler", NULL), "external")) {
        report_unchecked(report, "an external scheduler starts the jobs; see that it is running");
    }
    report_otherwise(report, "it is on");
}
