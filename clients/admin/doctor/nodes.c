/* Nodes that take no jobs. The moms of this host have a check of their own. */
#include "clients/admin/doctor/checks.h"
#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

#define MOST_TOLD_SINGLY 8

static void advise_first_start(const struct site *site, struct report *report)
{
    g_autoptr(Resident) mom = resident_mom(site->home, NULL, NULL);

    report_advice(report, "A node joins when its pbs_mom starts. On each, run as root:");
    report_command(report, "%s", mom->start);
}

static void report_silent(const struct site *site, const GPtrArray *nodes, struct report *report)
{
    g_autoptr(GPtrArray) silent = g_ptr_array_new();

    for (guint i = 0; i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];
        g_autofree char *message = node_status_item(node, STATUS_MESSAGE);

        if (message || !list_contains(object_text(node, "state", NULL), "down")
            || site_mom(site, node->name))
            continue;
        if (hostname_is_local(node->name) && !site->is_personal) {
            report_fault(report, "node %s is down, and has never run a pbs_mom", node->name);
            advise_first_start(site, report);
        } else {
            g_ptr_array_add(silent, node->name);
        }
    }
    if (!silent->len)
        return;

    g_autofree char *names = some_names(silent);

    report_fault(report, "the server does not hear from %s", names);
    report_advice(report, "For the cause, run there:");
    report_command(report, "pbs_doctor");
}

static void report_sick(const GPtrArray *nodes, struct report *report)
{
    g_autofree char *momctl = shell_program(PROGRAM_COMMAND, "momctl");
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    guint told = 0;

    for (guint i = 0; i < nodes->len; i++) {
        const struct object_status *node = nodes->pdata[i];
        g_autofree char *message = node_status_item(node, STATUS_MESSAGE);

        if (!message || !list_contains(object_text(node, "state", NULL), "down"))
            continue;
        if (told++ >= MOST_TOLD_SINGLY) {
            g_ptr_array_add(others, node->name);
            continue;
        }
        report_fault(report, "node %s is down, and says: %s", node->name, message);
        report_advice(report, "It comes back by itself once that is mended. For more, run there:");
        report_command(report, "%s -d 3 -h %s", momctl, node->name);
    }

    g_autofree char *names = some_names(others);

    if (others->len)
        report_fault(report, "%s, too, report errors and are down", names);
}

static void report_offline(const GPtrArray *nodes, struct report *report)
{
    g_autofree char *pbsnodes = shell_program(PROGRAM_COMMAND, "pbsnodes");
    g_autoptr(GPtrArray) offline = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < nodes->len; i++) {
        struct object_status *node = nodes->pdata[i];

        if (list_contains(object_text(node, "state", NULL), "offline")) {
            g_ptr_array_add(offline, node);
            g_ptr_array_add(names, node->name);
        }
    }
    if (offline->len > MOST_TOLD_SINGLY) {
        g_autofree char *some = some_names(names);

        report_fault(report, "%s are offline", some);
        report_advice(report,
                      "pbsnodes -ln has their notes. To bring all back, run as an operator:");
        report_command(report, "%s -l offline | cut -d ' ' -f 1 | xargs %s -c", pbsnodes, pbsnodes);
        return;
    }
    for (guint i = 0; i < offline->len; i++) {
        const struct object_status *node = offline->pdata[i];
        const char *note = object_text(node, "note", NULL);

        report_fault(report, "node %s is offline%s%s", node->name, note ? ", with the note: " : "",
                     note ?: "");
        report_advice(report, "When it is fit for jobs, run as an operator:");
        report_command(report, "%s -c %s", pbsnodes, node->name);
    }
}

void check_nodes(const struct site *site, struct report *report)
{
    g_autoptr(GPtrArray) nodes = site_fetch(site, OBJECT_NODE, "state,status,note", report);
    guint up = 0;

    if (!nodes)
        return;
    if (!nodes->len) {
        report_fault(report, "the cluster has no nodes");
        if (!site->moms->len)
            advise_first_start(site, report);
    }
    report_silent(site, nodes, report);
    report_sick(nodes, report);
    report_offline(nodes, report);
    for (guint i = 0; i < nodes->len; i++)
        up += !list_contains(object_text(nodes->pdata[i], "state", NULL), "down");
    report_otherwise(report, "%u of %u are up, and none is offline", up, nodes->len);
}
