#include <stdio.h>

#include "clients/local/bring_up.h"
#include "clients/local/daemons.h"
#include "clients/local/throwaway.h"
#include "lib/base/cgroups.h"
#include "lib/base/cli.h"
#include "lib/base/daemon.h"
#include "lib/base/paths.h"
#include "lib/base/ranges.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/client/address.h"

#define MOST_NODES 1000
/* As an init script reports a service that is not running. */
#define EXIT_NOT_RUNNING 3

enum {
    FLAG_NODES = FLAG_LONG_ONLY,
    FLAG_PPN,
    FLAG_MEMORY,
    FLAG_GPUS,
    FLAG_TCP
};

static const struct program program = {
    "pbs_local",
    "start [DIR] [OPTION]...\nstop [DIR]\nstatus [DIR]\nrun [OPTION]... -- COMMAND...",
    "Run a whole cluster on this host. To use one, run: eval \"$(pbs_local start)\"",
    (const struct flag[]){
        {FLAG_NODES, "N", "the number of nodes (default: 1)", "nodes"},
        {FLAG_PPN, "M", "the CPUs of each node (default: the host's)", "ppn"},
        {FLAG_MEMORY, "SIZE", "the memory of each node (default: the host's)", "mem"},
        {FLAG_GPUS, "G", "the GPUs of each node (default: 0)", "gpus"},
        {FLAG_TCP, NULL, "talk over loopback TCP with a private munged, as between hosts", "tcp"},
        {0},
    },
};

static struct shape read_shape(const struct arguments *arguments, struct shape otherwise)
{
    const char *memory = arguments_value(arguments, FLAG_MEMORY);
    struct shape shape = {
        .nodes = (int)cli_number(&program, arguments, FLAG_NODES, 1, MOST_NODES, otherwise.nodes),
        .ppn = (int)cli_number(&program, arguments, FLAG_PPN, 1, RANGES_MAX_INDEX, otherwise.ppn),
        .gpus =
            (int)cli_number(&program, arguments, FLAG_GPUS, 0, RANGES_MAX_INDEX, otherwise.gpus),
        .memory_bytes = otherwise.memory_bytes,
        .port = otherwise.port ?: -arguments_have(arguments, FLAG_TCP),
    };

    if (memory && (!parse_size(memory, &shape.memory_bytes) || shape.memory_bytes < 1 << 20))
        cli_misuse(&program, "--mem takes a size of at least 1mb, such as 4gb, not '%s'", memory);
    return shape;
}

static char *choose_home(const char *given)
{
    if (given || home_has_local_cluster(site_home()))
        return g_canonicalize_filename(given ?: site_home(), NULL);
    return personal_home();
}

static bool open_or_create(struct cluster *cluster, const struct arguments *arguments,
                           GError **error)
{
    if (!home_has_local_cluster(cluster->home)) {
        cluster->shape = read_shape(arguments, (struct shape){.nodes = 1});
        return cluster_create(cluster, error);
    }
    if (!cluster_load(cluster, error))
        return false;

    struct shape made = cluster->shape;
    struct shape asked = read_shape(arguments, made);

    if (asked.nodes != made.nodes || asked.ppn != made.ppn || asked.gpus != made.gpus
        || asked.memory_bytes != made.memory_bytes || asked.port != made.port)
        say_warning(
            "the options have no effect: the cluster in %s keeps the shape that it was made with",
            cluster->home);
    return true;
}

static int start(struct cluster *cluster, const struct arguments *arguments, GError **error)
{
    g_auto(GStrv) names =
        open_or_create(cluster, arguments, error) ? cluster_export(cluster) : NULL;

    if (!names || !cluster_bring_up(cluster, error))
        return EXIT_FAILURE;
    for (char **name = names; *name; name++) {
        const char *value = g_getenv(*name);
        g_autofree char *quoted =
            text_is_word(value, "/.:_-") ? g_strdup(value) : g_shell_quote(value);

        printf("export %s=%s\n", *name, quoted);
    }
    return EXIT_SUCCESS;
}

static int stop(struct cluster *cluster, const struct arguments *arguments, GError **error)
{
    if (!cluster_load(cluster, error))
        return EXIT_FAILURE;
    g_strfreev(cluster_export(cluster));

    g_autoptr(GArray) members = cluster_members(cluster);
    guint running = cluster_running_jobs();

    if (running)
        say_warning("%u running job%s will go on, and be accounted for at the next start", running,
                    plural(running));
    return members_stop(members, error) && address_desert(cluster->home, error) ? EXIT_SUCCESS
                                                                                : EXIT_FAILURE;
}

static int status(struct cluster *cluster, const struct arguments *arguments, GError **error)
{
    if (!cluster_load(cluster, error))
        return EXIT_NOT_RUNNING;

    g_autoptr(GArray) members = cluster_members(cluster);
    bool all_running = true;

    for (guint i = 0; i < members->len; i++) {
        const struct member *member = &g_array_index(members, struct member, i);
        pid_t pid = daemon_lock_holder(member->lock);

        if (pid)
            printf("%-14s running as process %d\n", member->label, pid);
        else
            printf("%-14s stopped\n", member->label);
        all_running &= pid != 0;
    }
    return all_running ? EXIT_SUCCESS : EXIT_NOT_RUNNING;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    const char *verb = arguments.operands[0];

    if (!verb || !list_contains("start,stop,status,run", verb))
        cli_misuse(&program, "say start, stop, status or run");
    /* A cgroup that was delegated to us is for the moms to use. */
    if (list_contains("start,run", verb))
        g_free(cgroup_step_aside());
    if (text_equal(verb, "run")) {
        struct shape shape = read_shape(&arguments, (struct shape){.nodes = 1});

        if (arguments.operand_count < 2)
            cli_misuse(&program, "run needs a command");
        return run_in_throwaway_cluster(&shape, arguments.operands + 1);
    }
    if (arguments.operand_count > 2)
        cli_misuse(&program, "unexpected argument '%s'", arguments.operands[2]);
    if (text_equal(arguments.operands[1], ""))
        cli_misuse(&program, "the folder's name is empty");
    if (arguments.flags->len && !text_equal(verb, "start"))
        cli_misuse(&program, "%s takes no options", verb);

    g_auto(Cluster) cluster = {choose_home(arguments.operands[1])};
    g_autoptr(GError) error = NULL;
    int result = (text_equal(verb, "start")  ? start
                  : text_equal(verb, "stop") ? stop
                                             : status)(&cluster, &arguments, &error);

    if (error)
        say_error(error);
    return cli_finish(result);
}
