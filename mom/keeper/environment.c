#include "mom/keeper/environment.h"

#include <string.h>

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/ranges.h"
#include "lib/model/request.h"

static bool write_list(const struct job *job, const char *name, const GString *lines,
                       const char *variable, struct attrs *own, GError **error)
{
    attrs_take(own, variable, g_build_filename(job->path, name, NULL));
    return write_file_at(job->folder, name, lines->str, lines->len, 0644)
        || fail_errno(error, "cannot write $%s", variable);
}

/* A line for each CPU, from n1/0-1+n2/0. */
static bool write_node_file(const struct job *job, struct attrs *own, GError **error)
{
    g_auto(GStrv) hosts = g_strsplit(job_attribute(job, "exec_host") ?: "", "+", -1);
    g_autoptr(GString) lines = g_string_new(NULL);
    int64_t count = 0;

    for (char **host = hosts; *host; host++) {
        const char *slash = strchr(*host, '/');
        g_autoptr(GArray) cpus = slash ? ranges_parse(slash + 1) : NULL;

        if (!cpus)
            return fail(error, PBSE_PROTOCOL, "'%s' in exec_host is malformed", *host);
        for (guint i = 0; i < cpus->len; i++, count++)
            g_string_append_printf(lines, "%.*s\n", (int)(slash - *host), *host);
    }
    attrs_set_number(own, "PBS_NP", count);
    attrs_set_number(own, "PBS_NUM_NODES", job_resource(job, "nodect") ?: g_strv_length(hosts));
    return write_list(job, "nodes", lines, "PBS_NODEFILE", own, error);
}

/* A line for each GPU: n1-gpu0, from n1-gpu/0. */
static bool write_gpu_file(const struct job *job, struct attrs *own, GError **error)
{
    if (!job_attribute(job, "exec_gpus"))
        return true;

    g_autoptr(GString) lines =
        g_string_append_c(g_string_new(job_attribute(job, "exec_gpus")), '+');

    g_string_replace(lines, "/", "", 0);
    g_string_replace(lines, "+", "\n", 0);
    return write_list(job, "gpus", lines, "PBS_GPUFILE", own, error);
}

static void describe_job(const struct job *job, const char *shell, const char *cookie,
                         struct attrs *own)
{
    g_autoptr(Request) request = request_from_job(&job->spooled.order.job, NULL);
    const struct attr fixed[] = {
        {"HOME", job->user->home},
        {"USER", job->user->name},
        {"LOGNAME", job->user->name},
        {"SHELL", shell},
        {"ENVIRONMENT", "BATCH"},
        {"PBS_ENVIRONMENT", "PBS_BATCH"},
        {"PBS_JOBID", job_id(job)},
        {"PBS_JOBNAME", job_attribute(job, "Job_Name")},
        {"PBS_QUEUE", job_attribute(job, "queue")},
        {COOKIE_VARIABLE, cookie},
        {"PBS_NODENUM", "0"},
        {"PBS_VNODENUM", "0"},
        {"PBS_TASKNUM", "1"},
        {"PBS_VERSION", "TORQUE-" PBS_VERSION},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        attrs_set(own, fixed[i].name, fixed[i].value);
    attrs_set_number(own, "PBS_NUM_PPN",
                     request ? request_chunk(request, 0)->each.of[METRIC_CPUS] / AMOUNT_ONE : 1);
    if (job_resource(job, "walltime"))
        attrs_set_number(own, "PBS_WALLTIME", job_resource(job, "walltime"));
    attrs_merge(own, &job->spooled.site_environment);
}

static void add_variable(GStrvBuilder *strings, struct attr variable)
{
    g_autofree char *string = g_strconcat(variable.name, "=", variable.value, NULL);

    g_strv_builder_add(strings, string);
}

GStrv environment_prepare(const struct job *job, const char *shell, const char *cookie,
                          GError **error)
{
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    g_auto(Attrs) own = {0};

    if (!write_node_file(job, &own, error) || !write_gpu_file(job, &own, error))
        return NULL;
    describe_job(job, shell, cookie, &own);
    if (!job_variable(job, "PATH"))
        attrs_set(&own, "PATH", DEFAULT_PATH);
    ATTRS_FOREACH (each, &own)
        add_variable(strings, each);
    ATTRS_FOREACH (each, &job->spooled.order.environment)
        if (!attrs_get(&own, each.name))
            add_variable(strings, each);
    return g_strv_builder_end(strings);
}
