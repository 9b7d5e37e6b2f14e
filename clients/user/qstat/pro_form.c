#include "clients/user/qstat/pro_form.h"

#include <string.h>

#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"

/* n1/0-1+n2/3 becomes n1/0*2+n2/3. */
static char *count_cpus(const char *exec_host)
{
    g_auto(GStrv) shares = g_strsplit(exec_host, "+", -1);

    for (char **share = shares; *share; share++) {
        char *slash = strchr(*share, '/');
        g_autoptr(GArray) cpus = slash ? ranges_parse(slash + 1) : NULL;
        g_autofree char *old = NULL;

        if (!cpus || cpus->len < 2)
            continue;
        old = *share;
        *share =
            g_strdup_printf("%.*s/%u*%u", (int)(slash - old), old, ranges_at(cpus, 0), cpus->len);
    }
    return g_strjoinv("+", shares);
}

struct attrs pro_values(const struct object_status *job)
{
    bool is_array = job_id_names_array(job->name);
    struct attrs values = {0};

    ATTRS_FOREACH (each, &job->attributes) {
        bool is_state = text_equal(each.name, "job_state");
        g_autofree char *hosts = text_equal(each.name, "exec_host") ? count_cpus(each.value) : NULL;

        attrs_append(&values, each.name, is_state && text_equal(each.value, "C") ? "F" : is_state && is_array && list_contains("R,E", each.value) ? "B" : hosts ?: each.value);
    }
    if (is_array)
        attrs_append(&values, "array", "True");
    return values;
}

const char *pro_name(const char *name)
{
    static const char *const names[][2] = {
        {"exit_status", "Exit_status"}, {"job_array_id", "array_index"},
        {"start_time", "stime"},        {"start_count", "run_count"},
        {"comp_time", "obittime"},      {"submit_args", "Submit_arguments"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (text_equal(names[i][0], name))
            return names[i][1];
    return name;
}
