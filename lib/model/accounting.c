#include "lib/model/accounting.h"

#include <inttypes.h>

#include "lib/base/text.h"
#include "lib/model/attribute.h"
#include "lib/model/layout.h"

static void add_field(GString *text, const char *name, const char *value)
{
    if (!value)
        return;

    g_autofree char *printable = text_printable(value);

    g_string_append_c(g_string_append(text, name), '=');
    for (const char *at = printable; *at; at++)
        if (*at == ' ' || *at == ';')
            g_string_append_printf(text, "\\x%02x", *at);
        else
            g_string_append_c(text, *at);
    g_string_append_c(text, ' ');
}

static void add_start(GString *text, const struct attrs *job)
{
    static const struct attr fields[] = {
        {"user", "euser"},           {"group", "egroup"},
        {"account", "Account_Name"}, {"project", "project"},
        {"jobname", "Job_Name"},     {"queue", "queue"},
        {"ctime", "ctime"},          {"qtime", "qtime"},
        {"etime", "etime"},          {"start_count", "start_count"},
        {"start", "start_time"},     {"owner", "Job_Owner"},
        {"exec_host", "exec_host"},  {"exec_gpus", "exec_gpus"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        add_field(text, fields[i].name, attribute_value(&job_attributes, job, fields[i].value));
    ATTRS_FOREACH (each, job)
        if (attrs_member_of(each.name, "Resource_List"))
            add_field(text, each.name, each.value);
}

/* Here alone, CPU time is in seconds. */
char *accounting_outcome(const struct attrs *job)
{
    GString *text = g_string_new(NULL);

    add_field(text, "Exit_status", attrs_get(job, "exit_status"));
    g_string_append_printf(
        text,
        "resources_used.cput=%" PRId64 " resources_used.energy_used=0 "
        "resources_used.mem=%s resources_used.vmem=%s resources_used.walltime=%s",
        attribute_number(&job_attributes, job, "resources_used.cput", 0),
        attrs_get(job, "resources_used.mem") ?: "0kb",
        attrs_get(job, "resources_used.vmem") ?: "0kb",
        attrs_get(job, "resources_used.walltime") ?: "00:00:00");
    return g_string_free(text, FALSE);
}

static void add_end(GString *text, const struct attrs *job)
{
    g_autoptr(Layout) layout = layout_parse(attrs_get(job, "exec_host") ?: "", NULL);
    g_autofree char *outcome = accounting_outcome(job);

    add_field(text, "session", attrs_get(job, "session_id") ?: "0");
    if (layout)
        g_string_append_printf(text, "total_execution_slots=%u unique_node_count=%u ",
                               layout_slot_count(layout), layout->node_count);
    add_field(text, "end", attrs_get(job, "comp_time"));
    g_string_append(text, outcome);
}

char *accounting_text(enum account_type type, const struct attrs *job)
{
    GString *text = g_string_new(NULL);

    if (type == ACCOUNT_QUEUED)
        g_string_append_printf(text, "queue=%s", attrs_get(job, "queue") ?: "");
    if (type == ACCOUNT_STARTED || type == ACCOUNT_ENDED)
        add_start(text, job);
    if (type == ACCOUNT_ENDED)
        add_end(text, job);
    return g_string_free(text, FALSE);
}
