#include "mom/job/user_path.h"

#include <string.h>

#include "lib/base/hostname.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/model/pe.h"

static char *value_of(const struct job *job, const char *name)
{
    const struct attr own[] = {
        {"PBS_JOBID", job_id(job)},
        {"PBS_ARRAYID", job_attribute(job, "job_array_id")},
        {"PBS_ARRAY_INDEX", job_attribute(job, "job_array_id")},
        {"array_index", job_attribute(job, "job_array_id")},
        {"PBS_QUEUE", job_attribute(job, "queue")},
        {"HOME", job->user->home},
        {"USER", job->user->name},
        {"LOGNAME", job->user->name},
        {"TMPDIR", job->tmpdir},
    };
    bool is_sge = job_is_sge(&job->spooled.order.job);

    if (is_sge && text_equal(name, "JOB_ID"))
        return job_id_number(job_id(job));
    if (is_sge && text_equal(name, "TASK_ID"))
        return g_strdup(job_attribute(job, "job_array_id") ?: "undefined");
    if (is_sge && text_equal(name, "HOSTNAME"))
        return g_strdup(job_node(job));
    if (text_equal(name, "PBS_JOBNAME") || (is_sge && text_equal(name, "JOB_NAME")))
        return g_strdelimit(g_strdup(job_attribute(job, "Job_Name")), "/", '_');
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (text_equal(name, own[i].name))
            return g_strdup(own[i].value);
    return g_strdup(job_variable(job, name));
}

static gboolean append_value(const GMatchInfo *match, GString *result, void *job)
{
    g_autofree char *written = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *value = value_of(job, name);

    g_string_append(result, value && *value ? value : written);
    return FALSE;
}

/* Unlike a shell, it takes $PBS_JOBID_out for $PBS_JOBID and _out. */
static char *replace_variables(const struct job *job, const char *path)
{
    g_autofree char *pattern = g_strdup_printf(
        "(?|\\$\\{(\\w+)\\}|\\$(%s|\\w+)|\\^(array_index)\\^)",
        job_is_sge(&job->spooled.order.job) ? "JOB_ID|JOB_NAME|TASK_ID|HOSTNAME"
                                            : "PBS_(?:JOBID|JOBNAME|ARRAYID|ARRAY_INDEX)");
    g_autoptr(GRegex) variable = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    return g_regex_replace_eval(variable, path, -1, 0, 0, append_value, (void *)job, NULL);
}

char *user_path_expand(const struct job *job, const char *path)
{
    if (*path == '~' && strchr("/", path[1]))
        path += 1 + strspn(path + 1, "/");
    if (!strpbrk(path, "$^"))
        return g_strdup(*path ? path : ".");

    /* The folder that qsub put before a relative path is not of the user's writing. */
    const char *folder = job_attribute(job, "init_work_dir") ?: "";
    bool is_under = g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
    g_autofree char *rest = replace_variables(job, path + (is_under ? strlen(folder) : 0));

    return g_strconcat(is_under ? folder : "", rest, NULL);
}

char *user_path_absolute(const struct job *job, const char *path)
{
    return *path == '/' ? g_strdup(path) : g_build_filename(job->user->home, path, NULL);
}

/* The path here for a path on a host, by a rule "HOST:/FROM /TO"; or NULL. */
static char *apply_usecp(const char *rule, const char *host, const char *path)
{
    g_auto(GStrv) sides = text_arguments(rule);
    g_auto(GStrv) source = g_strsplit(sides[0], ":", 2);
    size_t length = strlen(source[1]);

    while (length && source[1][length - 1] == '/')
        length--;
    if (!(text_matches(source[0], host) || hostname_equal(source[0], host))
        || strncmp(path, source[1], length) != 0 || !strchr("/", path[length]))
        return NULL;
    return g_build_filename(sides[1], path + length, NULL);
}

char *user_path_here(const struct job *job, const char *host, const char *path)
{
    g_autofree char *absolute = user_path_absolute(job, path);

    if (!host || hostname_is_local(host) || text_equal(path, "/dev/null"))
        return g_steal_pointer(&absolute);
    ATTRS_FOREACH (each, &job->spooled.settings) {
        char *mapped =
            text_equal(each.name, SETTING_USECP) ? apply_usecp(each.value, host, absolute) : NULL;

        if (mapped)
            return mapped;
    }
    return NULL;
}
