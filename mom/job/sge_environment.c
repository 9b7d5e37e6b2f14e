#include "mom/job/sge_environment.h"

#include <sys/utsname.h>

#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/model/pe.h"
#include "mom/job/environment.h"
#include "mom/job/launch.h"

static void describe_slots(struct job *job)
{
    attrs_set_number(&job->variables, "NSLOTS", layout_slot_count(job->layout));
    attrs_set_number(&job->variables, "NHOSTS", job->layout->node_count);
    attrs_set_number(&job->variables, "NQUEUES", job->layout->node_count);
}

static bool write_host_file(struct job *job, GError **error)
{
    const struct layout *layout = job->layout;
    g_autoptr(GString) lines = g_string_new(NULL);

    for (unsigned node = 0; node < layout->node_count; node++)
        g_string_append_printf(lines, "%s %u %s@%s UNDEFINED\n", layout->names[node],
                               layout_slots_on(layout, node), job_attribute(job, "queue"),
                               layout->names[node]);
    return environment_add_file(job, "pe_hostfile", lines, "PE_HOSTFILE", error);
}

static char *architecture(void)
{
    struct utsname system = {0};

    uname(&system);
    return g_strconcat("lx-",
                       text_equal(system.machine, "x86_64")    ? "amd64"
                       : text_equal(system.machine, "aarch64") ? "arm64"
                                                               : system.machine,
                       NULL);
}

static void describe_origin(struct job *job)
{
    ATTRS_FOREACH (each, &job->spooled.order.environment)
        if (g_str_has_prefix(each.name, "PBS_O_")
            && list_contains("HOME,HOST,LOGNAME,MAIL,PATH,SHELL,TZ,WORKDIR",
                             each.name + strlen("PBS_O_"))) {
            g_autofree char *name = g_strconcat("SGE", each.name + strlen("PBS"), NULL);

            attrs_set(&job->variables, name, each.value);
        }
}

/* qsub gives an array its range, which a task's attributes do not have. */
static void describe_task(struct job *job)
{
    static const char *const range[] = {"SGE_TASK_FIRST", "SGE_TASK_LAST", "SGE_TASK_STEPSIZE"};
    const char *index = job_attribute(job, "job_array_id");

    attrs_set(&job->variables, "SGE_TASK_ID", index ?: "undefined");
    for (size_t i = 0; !index && i < G_N_ELEMENTS(range); i++)
        attrs_set(&job->variables, range[i], "undefined");
}

static void describe_job(struct job *job, const struct stream *streams)
{
    g_autofree char *number = job_id_number(job_id(job));
    g_autofree char *script = g_build_filename(job->path, SCRIPT_FILE, NULL);
    g_autofree char *input = launch_input(job);
    g_autofree char *arc = architecture();
    const struct attr fixed[] = {
        {"JOB_ID", number},
        {"JOB_NAME", job_attribute(job, "Job_Name")},
        {"REQUEST", job_attribute(job, "Job_Name")},
        {"JOB_SCRIPT", script},
        {"QUEUE", job_attribute(job, "queue")},
        {"HOSTNAME", job_node(job)},
        {"RESTARTED", job->spooled.order.run.number > 1 ? "1" : "0"},
        {"ARC", arc},
        {"SGE_ARCH", arc},
        {"TMP", job->tmpdir},
        {"SGE_ACCOUNT", job_attribute(job, "Account_Name") ?: "sge"},
        {"SGE_CWD_PATH", job_variable(job, "PBS_O_INITDIR") ?: job->user->home},
        {"SGE_STDIN_PATH", input},
        {"SGE_STDOUT_PATH", streams_path(streams, STREAM_OUTPUT)},
        {"SGE_STDERR_PATH", streams_path(streams, STREAM_ERROR)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        attrs_set(&job->variables, fixed[i].name, fixed[i].value);
}

bool sge_environment_prepare(struct job *job, const struct stream *streams, GError **error)
{
    const char *pe = job_attribute(job, "Resource_List.pe");
    bool is_sge = job_is_sge(&job->spooled.order.job);

    if (is_sge) {
        describe_origin(job);
        describe_task(job);
        describe_job(job, streams);
    }
    if (is_sge || pe)
        describe_slots(job);
    attrs_set(&job->variables, "PE", pe);
    return !pe || write_host_file(job, error);
}
