#include "clients/admin/momctl/diagnosis.h"

#include <stdio.h>
#include <time.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

#define LABEL_WIDTH 24

void show_fact(const char *label, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);
    g_autofree char *value = text_printable(text);
    g_autofree char *name = text_printable(label ?: "");
    g_autofree char *heading = g_strconcat(name, label ? ":" : "", NULL);

    printf("%-*s %s\n", LABEL_WIDTH - 1, heading, value);
}

static void show_heading(const struct subject *subject)
{
    g_autofree char *version = text_printable(attrs_get(&subject->status, "version") ?: "unknown");

    printf("\nHost: %s   Version: %s", subject->name, version);
    if (subject->pid)
        printf("   PID: %d", subject->pid);
    putchar('\n');
}

static void show_servers_view(const struct subject *subject, enum level level)
{
    static const struct attr facts[] = {
        {"State", "state"}, {"Note", "note"},       {"CPUs", "np"},
        {"GPUs", "gpus"},   {"Jobs on it", "jobs"}, {"Properties", "properties"},
    };
    int64_t reported = attrs_get_number(&subject->status, "rectime", 0);

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (attrs_get(&subject->attributes, facts[i].value))
            show_fact(facts[i].name, "%s", attrs_get(&subject->attributes, facts[i].value));
    if (reported)
        show_fact("Last Msg To Server", "%" G_GINT64_FORMAT " seconds ago",
                  MAX(time(NULL) - reported, 0));
    ATTRS_FOREACH (each, &subject->status)
        if (level >= LEVEL_STATUS ? !list_contains("rectime,state,version", each.name)
                                  : text_equal(each.name, STATUS_MESSAGE))
            show_fact(each.name, "%s", each.value);
}

static char *stopped_mom(const struct subject *subject)
{
    if (!subject->home || subject->pid)
        return NULL;
    return g_strdup_printf("pbs_mom is not running. Start it with: %s",
                           subject->in_local_cluster ? "pbs_local start" : "pbs_mom");
}

static char *silent_server(const struct subject *subject)
{
    const GError *error = subject->server_error;

    if (error && error->code == PBSE_UNKNODE)
        return g_strdup_printf("the server has no node %s. pbsnodes -l all lists those that it has",
                               subject->name);
    return error ? error_describe(error) : NULL;
}

static char *down_node(const struct subject *subject)
{
    const char *message = attrs_get(&subject->status, STATUS_MESSAGE);

    if (!subject_has_state(subject, "down") || (subject->home && !subject->pid))
        return NULL;
    if (message && g_str_has_prefix(message, "ERROR"))
        return g_strdup_printf("the node is down, and its health check said: %s", message);
    if (subject->pid)
        return g_strdup(
            "pbs_mom is running, but the server does not hear from it. Its log says why");
    return g_strdup_printf("the server does not hear from the node. Run momctl -d 3 on %s",
                           subject->name);
}

static bool show_problems(const struct subject *subject)
{
    static char *(*const finders[])(const struct subject *) = {stopped_mom, silent_server,
                                                               down_node};
    bool found = false;

    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++) {
        g_autofree char *problem = finders[i](subject);

        if (problem)
            show_fact("PROBLEM", "%s", problem);
        found |= problem != NULL;
    }
    return found;
}

static void show_notes(const struct subject *subject)
{
    if (subject_has_state(subject, "offline"))
        show_fact("NOTE", "it is offline, and takes no jobs until: pbsnodes -c %s", subject->name);
    if (subject_has_state(subject, "busy"))
        show_fact("NOTE", "its load has passed $max_load, so it takes no jobs for now");
    if (!subject->home)
        show_fact("NOTE", "its mom's spool, configuration and log can be seen only on the node");
}

bool diagnose(const struct subject *subject, enum level level)
{
    show_heading(subject);
    show_servers_view(subject, level);

    bool is_well = !subject->home || show_home(subject, level);

    is_well &= !show_problems(subject);
    show_notes(subject);
    if (subject->home && (level >= LEVEL_LOG || !is_well))
        show_log(subject);
    puts("\ndiagnostics complete");
    return is_well;
}
