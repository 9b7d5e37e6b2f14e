#include "mom/keepers.h"

#include <errno.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/relay/inside.h"
#include "mom/health.h"
#include "mom/spool/spool.h"

static struct keepers *keepers_of(struct keeping *keeping)
{
    return (struct keepers *)keeping;
}

static void let_go(struct node_run *run)
{
    g_clear_pointer((struct link **)&run->keeper, link_free);
}

static void on_frame(void *context, const struct frame *frame)
{
    struct node_run *run = context;
    const struct keepers *keepers = keepers_of(run->runs->keeping);
    struct reader payload = frame->payload;
    g_auto(run_note) note = {0};

    if (frame->type == MSG_PACKET)
        keepers->on_packet(keepers->context, payload);
    else if (codec_read(&payload, CODEC(run_note), &note))
        run_hear_keeper(run, frame->type, &note.details);
}

static void on_close(void *run, const char *why)
{
    let_go(run);
    run_lose_keeper(run);
}

/* Keepers do not get the last descriptors, or the mom could not dial the server. */
static bool has_descriptors(void)
{
    if (health_has_descriptors())
        return true;
    errno = EMFILE;
    return false;
}

static bool connect_keeper(const struct keepers *keepers, struct node_run *run, int folder)
{
    static const struct link_handlers handlers = {on_frame, on_close};
    g_auto(Fd) socket = unix_connect_at(folder, SPOOL_SOCKET);

    if (socket < 0 || !has_descriptors())
        return false;
    run->keeper = link_new(keepers->loop, fd_steal(&socket), &handlers, run);
    return true;
}

static int spawn_keeper(const struct keepers *keepers, const struct node_run *run, int listener)
{
    g_autofree char *path = g_build_filename(keepers->spool_path, run->name, NULL);
    char *argv[] = {"pbs_keeper", path, keepers->boot_id, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, listener, KEEPER_LISTENER);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    int code = posix_spawn(&(pid_t){0}, keepers->keeper_path, &actions, &attributes, argv, environ);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static bool start_keeper(struct keeping *keeping, struct node_run *run, GError **error)
{
    const struct keepers *keepers = keepers_of(keeping);
    g_auto(Fd) folder = open_folder_at(keepers->spool, run->name);
    g_auto(Fd) listener = folder < 0 ? -1 : unix_listen_at(folder, SPOOL_SOCKET, 0600);

    if (listener < 0 || !connect_keeper(keepers, run, folder))
        return fail_errno(error, "cannot make a socket for the job's keeper");
    if ((errno = spawn_keeper(keepers, run, listener)) == 0)
        return true;
    fail_errno(error, "cannot run %s", keepers->keeper_path);
    let_go(run);
    return false;
}

static bool is_shortage(int code)
{
    return code == EMFILE || code == ENFILE || code == ENOMEM || code == ENOBUFS || code == EAGAIN;
}

/* A keeper writes the end record before it closes its socket, so the socket is tried first. */
static enum finding look(struct keeping *keeping, struct node_run *run, struct attrs *result,
                         GError **error)
{
    g_auto(Fd) folder = open_folder_at(keepers_of(keeping)->spool, run->name);

    if (folder >= 0 && connect_keeper(keepers_of(keeping), run, folder))
        return FOUND_KEEPER;
    if (folder >= 0 && (errno == ECONNREFUSED || errno == ENOENT)) {
        if (spool_read(folder, SPOOL_END, CODEC(attrs), result, NULL))
            return FOUND_END;
        if (!is_shortage(errno) && has_descriptors())
            return FOUND_NOTHING;
    }

    enum finding finding = is_shortage(errno) ? CANNOT_LOOK : FOUND_DEBRIS;

    fail_errno(error, "cannot reach the job's keeper");
    return finding;
}

static bool has_started(struct keeping *keeping, const struct node_run *run)
{
    g_autofree char *mark = g_build_filename(run->name, SPOOL_STARTED, NULL);

    return spool_has(keepers_of(keeping)->spool, mark);
}

static bool spool_order(struct keeping *keeping, const struct node_run *run,
                        const struct start_order *order, GError **error)
{
    const struct keepers *keepers = keepers_of(keeping);

    if (mkdirat(keepers->spool, run->name, 0711) < 0)
        return fail_errno(error, "cannot make a folder in %s", keepers->spool_path);

    g_auto(Fd) folder = open_folder_at(keepers->spool, run->name);
    g_auto(Attrs) settings = attrs_copy(&keepers->settings);

    if (folder < 0)
        return fail_errno(error, "cannot open a folder in %s", keepers->spool_path);
    hardware_allot(keepers->hardware, &order->job, &settings);
    return spool_write(folder, SPOOL_ORDER, CODEC(spooled_run),
                       &(struct spooled_run){*order, settings, keepers->site_environment}, error);
}

static void tell(struct keeping *keeping, const struct node_run *run, enum message_type type,
                 const struct run_note *order)
{
    link_send_message(run->keeper, type, 0, order);
}

void keepers_pass_packet(struct keepers *keepers, struct reader packet)
{
    struct reader rest = packet;
    g_auto(Packet) header = {0};
    const struct node_run *run =
        packet_read(&rest, &header) ? runs_find_kept(&keepers->runs, &header.run) : NULL;

    if (run)
        link_send_packet(run->keeper, packet);
}

/* The order goes first: with it there and `started` gone, the run would be launched again. */
static void remove_run(struct keeping *keeping, struct node_run *run)
{
    const struct keepers *keepers = keepers_of(keeping);
    g_autofree char *order = g_build_filename(run->name, SPOOL_ORDER, NULL);
    g_autofree char *link = g_strconcat(TASK_SOCKET_LINK, run->note.run.job_id, NULL);
    struct stat status;

    let_go(run);
    if ((unlinkat(keepers->spool, order, 0) < 0 && errno != ENOENT)
        || (!remove_tree_at(keepers->spool, run->name) && errno != ENOENT))
        log_line("cannot remove %s/%s: %s", keepers->spool_path, run->name, g_strerror(errno));
    /* A later run of the job may have taken that name over. */
    if (fstatat(keepers->spool, link, &status, 0) == 0 && status.st_nlink == 1)
        unlinkat(keepers->spool, link, 0);
}

static bool load_run(struct keepers *keepers, const char *name, GError **error)
{
    g_auto(Fd) folder = open_folder_at(keepers->spool, name);
    g_auto(spooled_run) spooled = {0};
    g_autoptr(GError) cause = NULL;

    if (folder >= 0 && !spool_has(folder, SPOOL_ORDER)) {
        remove_tree_at(keepers->spool, name);
    } else if (spool_read(folder, SPOOL_ORDER, CODEC(spooled_run), &spooled, &cause)) {
        runs_add(&keepers->runs, &spooled.order);
    } else if (cause->code == PBSE_NOSUP) {
        g_propagate_prefixed_error(error, g_steal_pointer(&cause), "%s/%s: ", keepers->spool_path,
                                   name);
        return false;
    } else {
        log_failure(cause, "%s/%s is left as it is", keepers->spool_path, name);
    }
    return true;
}

static bool load_runs(struct keepers *keepers, GError **error)
{
    g_auto(GStrv) names = list_folder(keepers->spool);

    for (char **name = names; name && *name; name++)
        if (g_ascii_isdigit(**name) && !load_run(keepers, *name, error))
            return false;
    return names || fail_errno(error, "cannot read %s", keepers->spool_path);
}

/* If the spool is wiped, it can no longer show what has started, and that must look like a restart
 * of the node. So its own random id is part of the boot id. */
static char *read_boot_id(const struct keepers *keepers, GError **error)
{
    g_autofree char *path = g_build_filename(keepers->spool_path, ".id", NULL);
    g_autofree char *fresh = g_uuid_string_random();
    g_autofree char *kernel = NULL;
    g_autofree char *own = NULL;

    if ((access(path, F_OK) < 0 && !g_file_set_contents(path, fresh, -1, error))
        || !g_file_get_contents(path, &own, NULL, error)
        || !g_file_get_contents("/proc/sys/kernel/random/boot_id", &kernel, NULL, error))
        return NULL;
    return g_strdup_printf("%.64s/%.64s", g_strstrip(kernel), g_strstrip(own));
}

struct keepers *keepers_open(struct event_base *loop, const char *home, const char *node,
                             GError **error)
{
    g_autoptr(Keepers) keepers = g_new(struct keepers, 1);

    *keepers = (struct keepers){
        {spool_order, look, start_keeper, has_started, tell, remove_run},
        .loop = loop,
        .spool_path = g_build_filename(home, MOM_SPOOL, NULL),
        .spool = -1,
        .keeper_path = program_path(PROGRAM_HELPER, "pbs_keeper"),
    };
    if (!make_folder(keepers->spool_path, 0711, error)
        || !(keepers->boot_id = read_boot_id(keepers, error)))
        return NULL;
    runs_init(&keepers->runs, &keepers->keeping, node, keepers->boot_id);
    if ((keepers->spool = open_folder_at(AT_FDCWD, keepers->spool_path)) < 0) {
        fail_errno(error, "cannot open %s", keepers->spool_path);
        return NULL;
    }
    return load_runs(keepers, error) ? g_steal_pointer(&keepers) : NULL;
}

static void let_go_of_each(void *name, void *run, void *unused)
{
    let_go(run);
}

void keepers_close(struct keepers *keepers)
{
    if (keepers->runs.by_name)
        g_hash_table_foreach(keepers->runs.by_name, let_go_of_each, NULL);
    runs_clear(&keepers->runs);
    attrs_clear(&keepers->settings);
    attrs_clear(&keepers->site_environment);
    fd_close(keepers->spool);
    g_free(keepers->spool_path);
    g_free(keepers->keeper_path);
    g_free(keepers->boot_id);
    g_free(keepers);
}
