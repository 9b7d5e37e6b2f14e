#include <stdio.h>

#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/ranges.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "server/sim/plot.h"
#include "server/sim/policies.h"
#include "server/sim/report.h"

/* Of the cgroup freezer; see doc/performance.md. */
#define MEASURED_SWITCH_US 150
#define MOST_SWITCH_US 1000000
#define MOST_CPUS 10000000

enum {
    FLAG_TRACE = FLAG_LONG_ONLY,
    FLAG_CPUS,
    FLAG_PPN,
    FLAG_NODES,
    FLAG_CONFIG,
    FLAG_POLICY,
    FLAG_SWITCH,
    FLAG_FIRST,
    FLAG_COUNT,
    FLAG_SKIP,
    FLAG_JSON,
    FLAG_JOBS,
    FLAG_PLOT,
    FLAG_PRINT,
};

static const struct program program = {
    "pbs_sim",
    "--trace FILE... --cpus N [--ppn M] [--policy NAME,...] [OPTION]...\n"
    "--trace FILE... --config FILE.qmgr [--policy NAME,...] [OPTION]...\n"
    "--print-policy NAME",
    "Replay a recorded workload through the server's own scheduler, on a simulated clock.",
    (const struct flag[]){
        {FLAG_TRACE, "FILE", "an SWF trace, an accounting log, or a folder of logs", "trace"},
        {FLAG_CPUS, "N", "simulate a machine of N CPUs", "cpus"},
        {FLAG_PPN, "M", "in nodes of M CPUs, instead of one node", "ppn"},
        {FLAG_NODES, "FILE", "simulate the nodes of a server_priv/nodes file", "nodes"},
        {FLAG_CONFIG, "FILE", "a site's settings, as qmgr statements", "config"},
        {FLAG_POLICY, "NAME,...", "fcfs, easy, conservative, adaptive, gang, or config", "policy"},
        {FLAG_SWITCH, "N",
         "the microseconds that a gang switch costs (" G_STRINGIFY(MEASURED_SWITCH_US) ")",
         "switch-us"},
        {FLAG_FIRST, "N", "leave out the first N jobs", "first"},
        {FLAG_COUNT, "N", "replay only N jobs", "count"},
        {FLAG_SKIP, NULL, "pass over malformed lines of the trace", "skip-malformed"},
        {FLAG_JSON, NULL, "print JSON instead of a table", "json"},
        {FLAG_JOBS, "FILE", "write each job's start and end", "jobs"},
        {FLAG_PLOT, "FILE.svg", "draw a comparison", "plot"},
        {FLAG_PRINT, "NAME", "print a policy's qmgr statements", "print-policy"},
        {0},
    },
};

static bool print_policy(const char *name, GError **error)
{
    const char *statements = policy_statements(name, error);

    if (statements)
        fputs(statements, stdout);
    return statements != NULL;
}

static GPtrArray *values_of(const struct arguments *arguments, int key)
{
    GPtrArray *values = g_ptr_array_new();

    for (guint i = 0; i < arguments->flags->len; i++)
        if (arguments_flag(arguments, i)->key == key)
            g_ptr_array_add(values, arguments_flag(arguments, i)->value);
    return values;
}

/* All are checked before the first is run, which may take long. */
static GStrv read_policies(const struct arguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) given = values_of(arguments, FLAG_POLICY);
    g_autoptr(GStrvBuilder) policies = g_strv_builder_new();
    bool has_config = arguments_have(arguments, FLAG_CONFIG);

    if (!given->len)
        g_ptr_array_add(given, has_config ? POLICY_OF_CONFIG : "easy");
    for (guint i = 0; i < given->len; i++) {
        g_auto(GStrv) names = g_strsplit(given->pdata[i], ",", -1);

        if (!*names)
            cli_misuse(&program, "--policy needs a name");
        for (char **name = names; *name; name++) {
            if (!policy_statements(g_strstrip(*name), error))
                return NULL;
            if (!has_config && text_equal(*name, POLICY_OF_CONFIG))
                cli_misuse(&program, "the policy " POLICY_OF_CONFIG " needs --config");
            g_strv_builder_add(policies, *name);
        }
    }
    return g_strv_builder_end(policies);
}

static struct setup read_machine(const struct arguments *arguments)
{
    struct setup setup = {
        .cpus = cli_number(&program, arguments, FLAG_CPUS, 1, MOST_CPUS, 0),
        .cpus_per_node = cli_number(&program, arguments, FLAG_PPN, 1, RANGES_MAX_INDEX, 0),
        .nodes_path = arguments_value(arguments, FLAG_NODES),
        .switch_us =
            cli_number(&program, arguments, FLAG_SWITCH, 0, MOST_SWITCH_US, MEASURED_SWITCH_US),
    };

    if (setup.cpus && setup.nodes_path)
        cli_misuse(&program, "give --cpus or --nodes, not both");
    if (!setup.cpus && setup.cpus_per_node)
        cli_misuse(&program, "--ppn needs --cpus");
    if (!setup.cpus && !setup.nodes_path && !arguments_have(arguments, FLAG_CONFIG))
        cli_misuse(&program, "describe the cluster with --cpus, --nodes or --config");
    if (!setup.cpus_per_node && setup.cpus > RANGES_MAX_INDEX)
        cli_misuse(&program, "a node has at most %d CPUs, so give --ppn", RANGES_MAX_INDEX);
    return setup;
}

static bool read_config(const struct arguments *arguments, struct setup *setup, GError **error)
{
    g_autoptr(GPtrArray) paths = values_of(arguments, FLAG_CONFIG);

    for (guint i = 0; i < paths->len; i++)
        if (!script_add_file(setup->config, paths->pdata[i], error))
            return false;
    if (setup->cpus && script_creates(setup->config, OBJECT_NODE)) {
        say_warning("--cpus takes the place of the nodes in the --config file");
        script_drop(setup->config, OBJECT_NODE);
    }
    return true;
}

/* Operands are traces too, so that --trace can be followed by a shell's pattern. */
static bool read_trace(const struct arguments *arguments, struct trace *trace, GError **error)
{
    g_autoptr(GPtrArray) paths = values_of(arguments, FLAG_TRACE);
    guint first = (guint)cli_number(&program, arguments, FLAG_FIRST, 0, G_MAXINT32, 0);
    guint count = (guint)cli_number(&program, arguments, FLAG_COUNT, 1, G_MAXINT32, G_MAXINT32);

    for (char **path = arguments->operands; *path; path++)
        g_ptr_array_add(paths, *path);
    if (!paths->len)
        cli_misuse(&program, "name a workload with --trace");
    trace->passes_over_faults = arguments_have(arguments, FLAG_SKIP);
    return trace_read(trace, paths, error) && trace_keep_window(trace, first, count, error);
}

/* Takes over the text. The path may be a pipe's or a device's. */
static bool write_output(const char *path, char *text, GError **error)
{
    g_autofree char *owned = text;
    g_auto(Fd) file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

    return (file >= 0 && write_all(file, owned, strlen(owned)))
        || fail_errno(error, "cannot write %s", path);
}

static bool report(const struct arguments *arguments, const GPtrArray *replays,
                   const struct trace *trace, GError **error)
{
    const char *jobs_path = arguments_value(arguments, FLAG_JOBS);
    const char *plot_path = arguments_value(arguments, FLAG_PLOT);

    if (arguments_have(arguments, FLAG_JSON))
        report_json(replays, trace);
    else
        report_table(replays, trace);
    fflush(stdout);
    report_losses(replays);
    return (!jobs_path || write_output(jobs_path, report_jobs(replays), error))
        && (!plot_path || write_output(plot_path, plot_replays(replays, trace), error));
}

static bool simulate(const struct arguments *arguments, GError **error)
{
    struct setup setup = read_machine(arguments);
    g_autoptr(Script) config = setup.config = script_new();
    g_auto(GStrv) policies = read_policies(arguments, error);
    g_auto(Trace) trace = {0};
    g_autoptr(GPtrArray) replays = g_ptr_array_new_with_free_func((GDestroyNotify)replay_free);

    if (!policies || !read_config(arguments, &setup, error)
        || !read_trace(arguments, &trace, error))
        return false;
    for (char **policy = policies; *policy; policy++) {
        struct replay *replay = replay_run(&setup, *policy, &trace, error);

        if (!replay)
            return false;
        g_ptr_array_add(replays, replay);
    }
    return report(arguments, replays, &trace, error);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_autoptr(GError) error = NULL;
    const char *to_print = arguments_value(&arguments, FLAG_PRINT);

    if (to_print && (arguments.flags->len > 1 || arguments.operand_count))
        cli_misuse(&program, "--print-policy goes with nothing else");
    if (to_print ? print_policy(to_print, &error) : simulate(&arguments, &error))
        return cli_finish(EXIT_SUCCESS);
    say_error(error);
    return EXIT_FAILURE;
}
