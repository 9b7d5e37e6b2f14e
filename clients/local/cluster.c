#include "clients/local/cluster.h"

#include <netinet/in.h>
#include <sched.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"

#define GROUP "cluster"
/* Below the ports that Linux gives outgoing connections, one of which could otherwise take the
 * server's while it is down. */
#define LOWEST_PORT 20000
#define HIGHEST_PORT 32000

char *cluster_path(const struct cluster *cluster, const char *name)
{
    return g_build_filename(cluster->home, name, NULL);
}

char *cluster_node_name(int node)
{
    return g_strdup_printf("n%d", node);
}

char *cluster_node_home(const struct cluster *cluster, int node)
{
    g_autofree char *name = cluster_node_name(node);

    return g_build_filename(cluster->home, "nodes", name, NULL);
}

bool cluster_load(struct cluster *cluster, GError **error)
{
    g_autofree char *path = cluster_path(cluster, LOCAL_CLUSTER_FILE);
    g_autoptr(GKeyFile) file = g_key_file_new();

    if (!home_has_local_cluster(cluster->home)) {
        fail(error, PBSE_NOSERVER, "there is no cluster in %s", cluster->home);
        return explain(error, "Start one with: pbs_local start %s", cluster->home);
    }
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    cluster->shape = (struct shape){
        g_key_file_get_integer(file, GROUP, "nodes", NULL),
        g_key_file_get_integer(file, GROUP, "ppn", NULL),
        g_key_file_get_integer(file, GROUP, "gpus", NULL),
        g_key_file_get_int64(file, GROUP, "memory_bytes", NULL),
        g_key_file_get_integer(file, GROUP, "port", NULL),
    };
    cluster->configured = g_key_file_get_boolean(file, GROUP, "configured", NULL);
    return cluster->shape.nodes > 0
        || fail(error, PBSE_SYSTEM, "%s does not say how many nodes there are", path);
}

bool cluster_save(const struct cluster *cluster, GError **error)
{
    g_autofree char *path = cluster_path(cluster, LOCAL_CLUSTER_FILE);
    g_autoptr(GKeyFile) file = g_key_file_new();

    g_key_file_set_integer(file, GROUP, "nodes", cluster->shape.nodes);
    g_key_file_set_integer(file, GROUP, "ppn", cluster->shape.ppn);
    g_key_file_set_integer(file, GROUP, "gpus", cluster->shape.gpus);
    g_key_file_set_int64(file, GROUP, "memory_bytes", cluster->shape.memory_bytes);
    g_key_file_set_integer(file, GROUP, "port", cluster->shape.port);
    g_key_file_set_boolean(file, GROUP, "configured", cluster->configured);
    return g_key_file_save_to_file(file, path, error);
}

static bool choose_port(struct cluster *cluster, GError **error)
{
    for (int tries = 0; tries < 100; tries++) {
        g_auto(Fd) probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        int port = g_random_int_range(LOWEST_PORT, HIGHEST_PORT);
        struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};

        if (bind(probe, (struct sockaddr *)&address, sizeof address) == 0)
            return (cluster->shape.port = port) > 0;
    }
    return fail_errno(error, "cannot find a free port on 127.0.0.1");
}

static bool prepare_munge(const struct cluster *cluster, GError **error)
{
    g_autofree char *folder = cluster_path(cluster, "munge");
    g_autofree char *path = cluster_path(cluster, MUNGE_KEY);
    unsigned char key[128];

    return make_folder(folder, 0755, error)
        && ((getrandom(key, sizeof key, 0) == sizeof key
             && write_file_at(AT_FDCWD, path, key, sizeof key, 0600))
            || fail_errno(error, "cannot write %s", path));
}

/* The node's own CPUs, or NULL if the host has too few for each node to have its own. */
static char *own_cpus(const struct shape *shape, int node)
{
    g_autoptr(GArray) cpus = ranges_new();
    cpu_set_t allowed;
    int seen = 0;

    if (!shape->ppn || sched_getaffinity(0, sizeof allowed, &allowed) < 0
        || (gint64)shape->nodes * shape->ppn > CPU_COUNT(&allowed))
        return NULL;
    for (guint cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && seen++ / shape->ppn == node - 1)
            g_array_append_val(cpus, cpu);
    return ranges_format(cpus);
}

/* MPI takes nodes that share a host for one. Open MPI then starts no daemon on the others, or has
 * them all use one file for shared memory, and crashes. */
static bool write_environment(const struct shape *shape, const char *home, bool crowded,
                              GError **error)
{
    g_autofree char *path = g_build_filename(home, MOM_ENVIRONMENT, NULL);
    g_autofree char *text = g_strconcat("# For MPI on nodes that share a host. See pbs_mom(8).\n"
                                        "HYDRA_LAUNCHER_AUTOFORK=0\n"
                                        "OMPI_MCA_btl=self,tcp\n"
                                        "OMPI_MCA_btl_tcp_if_include=lo\n"
                                        "OMPI_MCA_if_base_do_not_resolve=1\n"
                                        "OMPI_MCA_oob_tcp_if_include=lo\n",
                                        crowded ? "OMPI_MCA_mpi_yield_when_idle=1\n" : "", NULL);

    return shape->nodes == 1 || write_file_at(AT_FDCWD, path, text, strlen(text), 0644)
        || fail_errno(error, "cannot write %s", path);
}

static bool configure_node(const struct cluster *cluster, int node, GError **error)
{
    const struct shape *shape = &cluster->shape;
    g_autofree char *home = cluster_node_home(cluster, node);
    g_autofree char *path = g_build_filename(home, MOM_CONFIG, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *cpus = own_cpus(shape, node);
    g_autoptr(GString) config = g_string_new("# See pbs_mom(8).\n");

    if (shape->ppn)
        g_string_append_printf(config, "$ncpus %d\n", shape->ppn);
    if (cpus)
        g_string_append_printf(config, "$cpuset %s\n", cpus);
    if (shape->memory_bytes)
        g_string_append_printf(config, "$physmem %" G_GINT64_FORMAT "kb\n",
                               shape->memory_bytes >> 10);
    if (!cpus && shape->nodes > 1)
        g_string_append(config, "$bind_cpus false\n");
    if (shape->gpus || shape->nodes > 1)
        g_string_append_printf(config, "$ngpus %d\n", shape->gpus);
    if (shape->gpus && node > 1)
        g_string_append_printf(config, "$first_gpu %d\n", (node - 1) * shape->gpus);
    return make_folder(folder, 0755, error) && write_environment(shape, home, !cpus, error)
        && (write_file_at(AT_FDCWD, path, config->str, config->len, 0644)
            || fail_errno(error, "cannot write %s", path));
}

static bool check_home(const struct cluster *cluster, GError **error)
{
    g_autofree char *store = cluster_path(cluster, SERVER_STORE);
    g_autofree char *socket = cluster_path(cluster, MUNGE_SOCKET);

    if (access(store, F_OK) == 0)
        return fail(error, PBSE_SYSTEM, "%s holds a store that pbs_local did not make",
                    cluster->home);
    if (!cluster->shape.port || strlen(socket) < sizeof((struct sockaddr_un){0}.sun_path))
        return true;
    fail(error, PBSE_SYSTEM, "%s is too long for MUNGE's socket", socket);
    return explain(error, "With --tcp, choose a folder with a shorter path");
}

/* Root's cluster serves every user, even in a folder fresh from mktemp. Anybody else's can run only
 * their own jobs, and is private. */
static bool make_home(const char *home, GError **error)
{
    if (!make_folder(home, geteuid() == 0 ? 0755 : 0700, error))
        return false;

    g_auto(Fd) folder = open_folder_at(AT_FDCWD, home);
    g_auto(GStrv) names = list_folder(folder);
    struct stat status;

    if (geteuid() == 0 && names && !*names && fstat(folder, &status) == 0)
        fchmod(folder, status.st_mode | 0011);
    return true;
}

static bool lay_out(struct cluster *cluster, GError **error)
{
    if (!check_home(cluster, error) || !make_home(cluster->home, error))
        return false;
    if (cluster->shape.port && !(choose_port(cluster, error) && prepare_munge(cluster, error)))
        return false;
    for (int node = 1; node <= cluster->shape.nodes; node++)
        if (!configure_node(cluster, node, error))
            return false;
    return cluster_save(cluster, error);
}

bool cluster_create(struct cluster *cluster, GError **error)
{
    mode_t mask = umask(022);
    bool created = lay_out(cluster, error);

    umask(mask);
    return created;
}

static void export(GStrvBuilder *names, const char *name, char *value)
{
    g_setenv(name, value, TRUE);
    g_strv_builder_add(names, name);
    g_free(value);
}

GStrv cluster_export(const struct cluster *cluster)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *commands = program_folder(PROGRAM_COMMAND);
    g_autofree char *own = program_path(PROGRAM_COMMAND, "qsub");
    g_autofree char *found = g_find_program_in_path("qsub");
    int port = cluster->shape.port;

    export(names, "PBS_HOME", g_strdup(cluster->home));
    export(names, "PBS_DEFAULT",
           port ? g_strdup_printf("127.0.0.1:%d", port) : cluster_path(cluster, SERVER_SOCKET));
    export(names, "PBS_SERVER_USER", g_strdup_printf("%u", geteuid()));
    if (port)
        export(names, "PBS_MUNGE_SOCKET", cluster_path(cluster, MUNGE_SOCKET));
    if (!text_equal(own, found))
        export(names, "PATH",
               g_strconcat(commands, ":", g_getenv("PATH") ?: "/usr/bin:/bin", NULL));
    return g_strv_builder_end(names);
}

void cluster_clear(struct cluster *cluster)
{
    g_clear_pointer(&cluster->home, g_free);
}
