#include "clients/local/daemons.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/paths.h"
#include "lib/base/process.h"

enum {
    WAVE_MUNGE,
    WAVE_SERVER,
    WAVE_MOMS,
    WAVE_COUNT
};

#define STOP_PATIENCE_MS 10000

static void clear_member(void *data)
{
    struct member *member = data;

    g_free(member->label);
    g_free(member->lock);
    g_strfreev(member->argv);
}

static void add_member(GArray *members, int wave, const char *label, const char *home,
                       const char *lock, const char *const *argv)
{
    struct member member = {g_strdup(label), g_build_filename(home, lock, NULL),
                            g_strdupv((char **)argv), wave};

    g_array_append_val(members, member);
}

/* --force lets it use a folder that is private, or under /tmp. */
static void add_munge(GArray *members, const struct cluster *cluster)
{
    g_autofree char *program = g_find_program_in_path("munged") ?: g_strdup("/usr/sbin/munged");
    g_autofree char *socket = cluster_path(cluster, MUNGE_SOCKET);
    g_autofree char *key = cluster_path(cluster, MUNGE_KEY);
    g_autofree char *pid = cluster_path(cluster, "munge/pid");
    g_autofree char *log = cluster_path(cluster, "munge/log");
    g_autofree char *seed = cluster_path(cluster, "munge/seed");

    add_member(members, WAVE_MUNGE, "munged", cluster->home, MUNGE_SOCKET ".lock",
               (const char *[]){program, "--force", "--socket", socket, "--key-file", key,
                                "--pid-file", pid, "--log-file", log, "--seed-file", seed,
                                "--origin", "127.0.0.1", "--group-update-time", "-1", NULL});
}

static void add_server(GArray *members, const struct cluster *cluster)
{
    g_autofree char *program = program_path(PROGRAM_DAEMON, "pbs_server");
    g_autofree char *store = cluster_path(cluster, SERVER_STORE);
    g_autofree char *port =
        cluster->shape.port ? g_strdup_printf("-p127.0.0.1:%d", cluster->shape.port) : NULL;
    /* A store that has gone missing from a cluster in use is the server's to report. */
    bool create = !cluster->configured && access(store, F_OK) < 0;

    add_member(members, WAVE_SERVER, "pbs_server", cluster->home, SERVER_LOCK,
               (const char *[]){program, "-d", cluster->home, port ?: "--no-tcp", "-t",
                                create ? "create" : "warm", NULL});
}

GArray *cluster_members(const struct cluster *cluster)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(struct member));
    g_autofree char *mom = program_path(PROGRAM_DAEMON, "pbs_mom");

    g_array_set_clear_func(members, clear_member);
    if (cluster->shape.port)
        add_munge(members, cluster);
    add_server(members, cluster);
    for (int node = 1; node <= cluster->shape.nodes; node++) {
        g_autofree char *name = cluster_node_name(node);
        g_autofree char *home = cluster_node_home(cluster, node);
        g_autofree char *label = g_strconcat("pbs_mom ", name, NULL);

        add_member(members, WAVE_MOMS, label, home, MOM_LOCK,
                   (const char *[]){mom, "-d", home, "-H", name, NULL});
    }
    return members;
}

static void prepare_child(void *unused)
{
    process_reset_signals();
}

/* Each daemon's first process stays until the daemon is ready, and says why if it fails. munged
 * also warns about what --force overrides, so it is heard only if it fails. */
static bool start_member(const struct member *member, GPid *pid, GError **error)
{
    g_autofree char *complaint = NULL;
    int status;

    if (member->wave != WAVE_MUNGE)
        return g_spawn_async(NULL, member->argv, NULL,
                             G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, prepare_child,
                             NULL, pid, error);
    if (!g_spawn_sync(NULL, member->argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, prepare_child, NULL,
                      NULL, &complaint, &status, error))
        return explain(error, "--tcp needs MUNGE. Install it with: apt-get install munge");
    return status == 0
        || fail(error, PBSE_SYSTEM, "munged did not start: %s", g_strstrip(complaint));
}

static bool start_wave(const GArray *members, int wave, GError **error)
{
    g_autofree GPid *pids = g_new0(GPid, members->len);
    bool started = true;

    for (guint i = 0; started && i < members->len; i++) {
        const struct member *member = &g_array_index(members, struct member, i);

        if (member->wave == wave && !daemon_lock_holder(member->lock))
            started = start_member(member, &pids[i], error);
    }
    for (guint i = 0; i < members->len; i++) {
        const struct member *member = &g_array_index(members, struct member, i);
        int status = 0;

        if (pids[i] && waitpid(pids[i], &status, 0) > 0 && status != 0 && started
            && !daemon_lock_holder(member->lock))
            started = fail(error, PBSE_SYSTEM, "%s did not start", member->label);
    }
    return started;
}

bool members_start(const GArray *members, GError **error)
{
    for (int wave = 0; wave < WAVE_COUNT; wave++)
        if (!start_wave(members, wave, error))
            return false;
    return true;
}

/* Returns the first that was still running, or NULL. */
static const struct member *signal_wave(const GArray *members, int wave, int signal)
{
    const struct member *running = NULL;

    for (guint i = 0; i < members->len; i++) {
        const struct member *member = &g_array_index(members, struct member, i);
        pid_t pid = member->wave == wave ? daemon_lock_holder(member->lock) : 0;

        if (pid > 0) {
            kill(pid, signal);
            running = running ?: member;
        }
    }
    return running;
}

static bool stop_wave(const GArray *members, int wave, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + STOP_PATIENCE_MS * G_TIME_SPAN_MILLISECOND;

    signal_wave(members, wave, SIGCONT);
    signal_wave(members, wave, SIGTERM);
    while (signal_wave(members, wave, 0) && g_get_monotonic_time() < deadline)
        g_usleep(2000);
    signal_wave(members, wave, SIGKILL);

    const struct member *left = signal_wave(members, wave, 0);

    return !left || fail(error, PBSE_SYSTEM, "cannot stop %s", left->label);
}

bool members_stop(const GArray *members, GError **error)
{
    for (int wave = WAVE_COUNT; wave-- > 0;)
        if (!stop_wave(members, wave, error))
            return false;
    return true;
}
