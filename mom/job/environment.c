#include "mom/job/environment.h"

#include <string.h>

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/model/request.h"
#include "lib/relay/inside.h"
#include "lib/wire/details.h"
#include "mom/spool/site_script.h"

#define GPUS_VARIABLE "CUDA_VISIBLE_DEVICES"

bool environment_add_file(struct job *job, const char *name, const GString *lines,
                          const char *variable, GError **error)
{
    attrs_take(&job->variables, variable, g_build_filename(job->path, name, NULL));
    return write_file_at(job->folder, name, lines->str, lines->len, 0644)
        || fail_errno(error, "cannot write $%s", variable);
}

/* A line for each CPU, or with select= for each rank. Open MPI with TM takes only the folder from
 * PBS_NODEFILE, and counts on the file having the job's id for its name. */
static bool write_node_file(struct job *job, GError **error)
{
    const struct layout *layout = job->layout;
    g_autoptr(GString) lines = g_string_new(NULL);
    g_auto(GStrv) ranks =
        g_strsplit(attrs_get(&job->spooled.order.job, DETAIL_RANKS) ?: "", ",", -1);
    bool by_rank = g_strv_length(ranks) == layout->node_count;

    for (unsigned node = 0; node < layout->node_count; node++) {
        gint64 count =
            by_rank ? g_ascii_strtoll(ranks[node], NULL, 10) : layout_slots_on(layout, node);

        while (count-- > 0)
            g_string_append_c(g_string_append(lines, layout->names[node]), '\n');
    }
    return environment_add_file(job, job_id(job), lines, "PBS_NODEFILE", error);
}

/* A line for each GPU: n1-gpu0, from n1-gpu/0. */
static bool write_gpu_file(struct job *job, GError **error)
{
    if (!job_attribute(job, "exec_gpus"))
        return true;

    g_autoptr(GString) lines =
        g_string_append_c(g_string_new(job_attribute(job, "exec_gpus")), '+');

    g_string_replace(lines, "/", "", 0);
    g_string_replace(lines, "+", "\n", 0);
    return environment_add_file(job, "gpus", lines, "PBS_GPUFILE", error);
}

/* Some launchers copy the first node's variables to every rank. So where the other GPUs are out of
 * reach, a job on several nodes gets numbers from 0, which are right on each of them. */
static char *visible_gpus(const struct job *job)
{
    g_auto(GStrv) own = g_strsplit(job_setting(job, SETTING_GPUS) ?: "", ",", -1);
    bool renumbered = job_has_sisters(job) && job->cell.guards_devices
                   && job_setting_is_on(job, SETTING_GPUS_DENIABLE, false);

    for (guint i = 0; renumbered && own[i]; i++) {
        g_free(own[i]);
        own[i] = g_strdup_printf("%u", i);
    }
    return g_strjoinv(",", own);
}

/* TORQUE's name for a task's index, and PBS Pro's for that and for its array. */
static void describe_task(struct job *job)
{
    const char *index = job_attribute(job, "job_array_id");
    const char *id = job_id(job);

    if (!index)
        return;
    attrs_set(&job->variables, "PBS_ARRAYID", index);
    attrs_set(&job->variables, "PBS_ARRAY_INDEX", index);
    attrs_setf(&job->variables, "PBS_ARRAY_ID", "%.*s[]%s", (int)strcspn(id, "[."), id,
               id + strcspn(id, "."));
}

/* PBS Pro's variables, for a job that asks in its words. The user's own OMP_NUM_THREADS gives way
 * only to an ompthreads. */
static void describe_threads(struct job *job)
{
    const struct attrs *order = &job->spooled.order.job;
    const char *threads =
        attrs_get(order, DETAIL_SHARE_THREADS) ?: resource_asked(order, "ompthreads");
    bool asked = resource_asked(order, "ompthreads")
              || strstr(resource_asked(order, "select") ?: "", "ompthreads");

    attrs_set(&job->variables, "NCPUS", threads ?: resource_asked(order, "ncpus"));
    if (asked || !job_variable(job, "OMP_NUM_THREADS"))
        attrs_set(&job->variables, "OMP_NUM_THREADS", threads);
}

static void describe_job(struct job *job)
{
    g_autoptr(Request) request = request_from_job(&job->spooled.order.job, NULL);
    struct attrs *own = &job->variables;
    const struct attr fixed[] = {
        {"HOME", job->user->home},
        {"USER", job->user->name},
        {"LOGNAME", job->user->name},
        {"SHELL", job->shell},
        {"TMPDIR", job->tmpdir},
        {"ENVIRONMENT", job_is_interactive(job) ? NULL : "BATCH"},
        {"PBS_ENVIRONMENT", job_is_interactive(job) ? "PBS_INTERACTIVE" : "PBS_BATCH"},
        {"PBS_JOBID", job_id(job)},
        {"PBS_JOBNAME", job_attribute(job, "Job_Name")},
        {"PBS_QUEUE", job_attribute(job, "queue")},
        {COOKIE_VARIABLE, job->cookie},
        {"PBS_VERSION", "TORQUE-" PBS_VERSION},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        attrs_set(own, fixed[i].name, fixed[i].value);
    attrs_set_number(own, "PBS_NODENUM", job->index);
    attrs_set_number(own, "PBS_NP", layout_slot_count(job->layout));
    attrs_set_number(own, "PBS_NUM_NODES", job_resource(job, "nodect") ?: job->layout->node_count);
    attrs_set_number(
        own, "PBS_NUM_PPN",
        request ? MAX(amount_rounded_up(request_chunk(request, 0)->each.of[METRIC_CPUS]), 1) : 1);
    if (job_resource(job, "walltime"))
        attrs_set_number(own, "PBS_WALLTIME", job_resource(job, "walltime"));
    attrs_take(own, KEEPER_VARIABLE, g_build_filename(job->path, TASK_SOCKET, NULL));
    attrs_take(own, GPUS_VARIABLE, visible_gpus(job));
    attrs_merge(own, &job->spooled.site_environment);
}

bool environment_prepare(struct job *job, GError **error)
{
    describe_task(job);
    describe_threads(job);
    describe_job(job);
    return write_node_file(job, error) && write_gpu_file(job, error);
}

/* Layers of variables, of which the first to have a name gives its value. */
struct layers {
    GHashTable *names;
    GPtrArray *strings;
};

static struct layers layers_new(void)
{
    return (struct layers){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_ptr_array_new()};
}

static void add_variable(const struct layers *layers, const char *name, const char *value)
{
    if (name && value && g_hash_table_add(layers->names, g_strdup(name)))
        g_ptr_array_add(layers->strings, g_strconcat(name, "=", value, NULL));
}

static void add_layer(const struct layers *layers, const struct attrs *variables)
{
    ATTRS_FOREACH (each, variables)
        add_variable(layers, each.name, each.value);
}

static GStrv finish_with_site_defaults(const struct job *job, const struct layers *layers)
{
    ATTRS_FOREACH (each, &job->spooled.settings)
        add_variable(layers, attrs_member_of(each.name, SETTING_ENVIRONMENT), each.value);
    add_variable(layers, "PATH", DEFAULT_PATH);
    g_hash_table_unref(layers->names);
    g_ptr_array_add(layers->strings, NULL);
    return (GStrv)g_ptr_array_free(layers->strings, FALSE);
}

static struct layers start_with_own(const struct job *job, unsigned task, unsigned slot)
{
    struct layers layers = layers_new();
    g_auto(Attrs) numbers = {0};

    attrs_set_number(&numbers, "PBS_TASKNUM", task);
    attrs_set_number(&numbers, "PBS_VNODENUM", slot);
    add_layer(&layers, &numbers);
    add_layer(&layers, &job->variables);
    return layers;
}

GStrv environment_for_script(const struct job *job)
{
    struct layers layers = start_with_own(job, FIRST_TASK, 0);

    add_layer(&layers, &job->spooled.order.environment);
    return finish_with_site_defaults(job, &layers);
}

static void add_path_with_commands(const struct job *job, const struct layers *layers,
                                   const char *given)
{
    g_autofree char *commands = program_folder(PROGRAM_COMMAND);
    const char *path =
        given ?: attrs_get_member(&job->spooled.settings, SETTING_ENVIRONMENT, "PATH") ?: DEFAULT_PATH;
    g_auto(GStrv) folders = g_strsplit(path, ":", -1);
    g_autofree char *longer = g_strconcat(commands, ":", path, NULL);

    add_variable(layers, "PATH",
                 g_strv_contains((const char *const *)folders, commands) ? path : longer);
}

GStrv environment_for_task(const struct job *job, unsigned task, unsigned slot,
                           const struct attrs *asked)
{
    struct layers layers = start_with_own(job, task, slot);
    g_auto(Attrs) mpi = environment_for_mpi(job);

    add_path_with_commands(job, &layers, attrs_get(asked, "PATH") ?: job_variable(job, "PATH"));
    add_layer(&layers, asked);
    add_layer(&layers, &job->spooled.order.environment);
    add_layer(&layers, &mpi);
    return finish_with_site_defaults(job, &layers);
}

/* SGE_O_ variables are copies of the user's own. */
GStrv environment_for_hook(const struct job *job, bool as_root)
{
    struct layers layers = layers_new();
    g_autofree char *path = site_script_search_path(&job->spooled.settings);

    ATTRS_FOREACH (each, &job->variables)
        if (!g_str_has_prefix(each.name, "SGE_O_")
            && (!as_root || !list_contains("HOME,USER,LOGNAME,SHELL," COOKIE_VARIABLE, each.name)))
            add_variable(&layers, each.name, each.value);
    add_variable(&layers, "PBS_MSHOST", job->layout->names[0]);
    add_variable(&layers, "PBS_O_WORKDIR", job_variable(job, "PBS_O_WORKDIR"));
    add_variable(&layers, "PBS_RESOURCE_NODES", job_attribute(job, "Resource_List.nodes"));
    add_path_with_commands(job, &layers, path);
    return finish_with_site_defaults(job, &layers);
}

struct attrs environment_fixed(const struct job *job)
{
    struct attrs fixed = attrs_copy(&job->spooled.site_environment);

    attrs_set(&fixed, GPUS_VARIABLE, attrs_get(&job->variables, GPUS_VARIABLE));
    return fixed;
}

/* The launchers split this at blanks. The name alone will do, as the commands are on PATH. */
static char *remote_shell(void)
{
    g_autofree char *path = program_path(PROGRAM_COMMAND, "pbs_tmrsh");

    return g_strdup(strchr(path, ' ') ? "pbs_tmrsh" : path);
}

/* Open MPI 4 reads OMPI_MCA_, and 5 PRTE_MCA_. It would give a node that is listed once all its
 * cores, and only a cpuset keeps it from binding its ranks to other jobs' cores. It would print a
 * line for each SIGCONT that it passes on. Hydra finds PBS_NODEFILE by itself; its BOOTSTRAP names
 * give way to the LAUNCHER ones that users know. It need copy no variables, since pbs_tmrsh has
 * brought all but those that are each node's own. Open MPI would take $PE_HOSTFILE for a sign
 * that there is a qrsh. */
struct attrs environment_for_mpi(const struct job *job)
{
    g_autofree char *rsh = remote_shell();
    const char *nodes = attrs_get(&job->variables, "PBS_NODEFILE");
    const char *binding = job->cell.has_cpuset ? NULL : "none";
    const char *forwarding =
        job_is_time_shared(job) && !cell_can_freeze(&job->cell) ? "none" : NULL;
    bool in_pe = attrs_get(&job->variables, "PE_HOSTFILE") != NULL;
    const struct attr variables[] = {
        {"OMPI_MCA_ras", in_pe ? "^gridengine" : NULL},
        {"OMPI_MCA_plm_rsh_disable_qrsh", in_pe ? "1" : NULL},
        {"PRTE_MCA_ras", in_pe ? "^gridengine" : NULL},
        {"PRTE_MCA_plm_ssh_disable_qrsh", in_pe ? "1" : NULL},
        {"OMPI_MCA_ess_base_forward_signals", forwarding},
        {"OMPI_MCA_orte_default_hostfile", nodes},
        {"OMPI_MCA_orte_set_default_slots", "1"},
        {"OMPI_MCA_plm_rsh_agent", rsh},
        {"OMPI_MCA_hwloc_base_binding_policy", binding},
        {"PRTE_MCA_prte_default_hostfile", nodes},
        {"PRTE_MCA_prte_set_default_slots", "1"},
        {"PRTE_MCA_plm_ssh_agent", rsh},
        {"PRTE_MCA_hwloc_default_binding_policy", binding},
        {"HYDRA_BOOTSTRAP_EXEC", rsh},
        {"HYDRA_ENV", "none"},
        {"HYDRA_BOOTSTRAP", "rsh"},
    };
    struct attrs defaults = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        if (variables[i].value
            && !attrs_get_member(&job->spooled.settings, SETTING_ENVIRONMENT, variables[i].name))
            attrs_append(&defaults, variables[i].name, variables[i].value);
    return defaults;
}
