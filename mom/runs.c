#include "mom/runs.h"

#include <errno.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/paths.h"
#include "lib/model/job_id.h"
#include "lib/relay/inside.h"
#include "lib/wire/details.h"

#define MOST_KEEPERS 4

static void attend(struct run *run);

static void free_run(void *data)
{
    struct run *run = data;

    g_clear_pointer(&run->keeper, link_free);
    run_note_clear(&run->note);
    g_free(run->name);
    g_free(run);
}

static struct run *add_run(struct runs *runs, const struct start_order *order)
{
    const struct run_id *id = &order->run;
    struct run run = {runs,
                      run_id_format(id),
                      {{id->incarnation, g_strdup(id->job_id), id->number}},
                      .time_shared = attrs_get(&order->job, DETAIL_TURNS) != NULL};
    struct run *added = g_memdup2(&run, sizeof run);

    g_hash_table_insert(runs->by_name, added->name, added);
    return added;
}

static void end_run(struct run *run, struct attrs *result)
{
    attrs_move(&run->note.details, result);
    run->ended = true;
    run->runs->on_news(run->runs->context, run);
}

/* The node cannot see the run through. If its script never started, it is safe to try again. */
static void give_up(struct run *run, bool started, const GError *cause)
{
    g_auto(Attrs) result = {0};

    log_failure(cause, "job %s", run->note.run.job_id);
    attrs_set_number(&result, DETAIL_EXIT_STATUS, started ? JOB_EXIT_LOST : JOB_EXIT_RETRY);
    attrs_set(&result, DETAIL_RERUN, started ? NULL : "True");
    attrs_set(&result, DETAIL_FAULT, started ? NULL : FAULT_NODE);
    attrs_setf(&result, DETAIL_REASON, "on node %s: %s",
               attrs_get(&run->runs->settings, SETTING_NODE), cause->message);
    end_run(run, &result);
}

static void on_keeper_frame(void *context, const struct frame *frame)
{
    struct run *run = context;
    struct reader payload = frame->payload;
    g_auto(run_note) note = {0};

    if (frame->type == MSG_PACKET)
        run->runs->on_packet(run->runs->context, payload);
    if (run->ended || (frame->type != MSG_RUN_PROGRESS && frame->type != MSG_RUN_END)
        || !codec_read(&payload, CODEC(run_note), &note))
        return;
    if (frame->type == MSG_RUN_END) {
        end_run(run, &note.details);
        return;
    }

    bool urgent = run->time_shared || !attrs_is_true(&run->note.details, DETAIL_READY)
               || attrs_is_true(&note.details, DETAIL_EXITING)
               || attrs_is_true(&note.details, DETAIL_LIMITED);

    attrs_move(&run->note.details, &note.details);
    if (urgent)
        run->runs->on_news(run->runs->context, run);
}

static void on_keeper_close(void *context, const char *why)
{
    struct run *run = context;

    g_clear_pointer(&run->keeper, link_free);
    if (!run->ended)
        attend(run);
}

static void tell_clock(const struct run *run)
{
    g_auto(Attrs) details = {0};

    if (!run->time_shared || !run->keeper || !server_clock_is_known(&run->runs->clock))
        return;
    attrs_set_number(&details, DETAIL_CLOCK_OFFSET, run->runs->clock.offset_us);
    link_send_message(run->keeper, MSG_ORDER_CLOCK, 0, &(struct run_note){run->note.run, details});
}

bool runs_tell_clock(struct runs *runs)
{
    GHashTableIter each;
    void *run;
    bool any = false;

    g_hash_table_iter_init(&each, runs->by_name);
    while (g_hash_table_iter_next(&each, NULL, &run)) {
        tell_clock(run);
        any |= ((const struct run *)run)->time_shared;
    }
    return any;
}

static bool connect_keeper(struct run *run, int folder)
{
    static const struct link_handlers handlers = {on_keeper_frame, on_keeper_close};
    int socket = unix_connect_at(folder, SPOOL_SOCKET);

    if (socket >= 0)
        run->keeper = link_new(run->runs->loop, socket, &handlers, run);
    tell_clock(run);
    return socket >= 0;
}

static int spawn_keeper(const struct run *run, int listener)
{
    g_autofree char *path = g_build_filename(run->runs->spool_path, run->name, NULL);
    char *argv[] = {"pbs_keeper", path, run->runs->boot_id, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, listener, KEEPER_LISTENER);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    int code =
        posix_spawn(&(pid_t){0}, run->runs->keeper_path, &actions, &attributes, argv, environ);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static bool start_keeper(struct run *run, int folder, GError **error)
{
    if (run->keepers_started++ == MOST_KEEPERS)
        return fail(error, PBSE_SYSTEM, "the job's keeper keeps failing; see the mom's log");

    g_auto(Fd) listener = unix_listen_at(folder, SPOOL_SOCKET, 0600);

    if (listener < 0 || !connect_keeper(run, folder))
        return fail_errno(error, "cannot make a socket for the job's keeper");
    if ((errno = spawn_keeper(run, listener)) == 0)
        return true;
    fail_errno(error, "cannot run %s", run->runs->keeper_path);
    g_clear_pointer(&run->keeper, link_free);
    return false;
}

/* A keeper writes the end record before it closes its socket, so the socket is tried first. */
static void attend(struct run *run)
{
    g_auto(Fd) folder = open_folder_at(run->runs->spool, run->name);
    g_auto(Attrs) result = {0};
    g_autoptr(GError) error = NULL;

    if (folder >= 0 && connect_keeper(run, folder))
        return;
    if (folder < 0 || (errno != ECONNREFUSED && errno != ENOENT)) {
        fail_errno(&error, "cannot reach the job's keeper");
        give_up(run, true, error);
    } else if (spool_read(folder, SPOOL_END, CODEC(attrs), &result, NULL)) {
        end_run(run, &result);
    } else if (!start_keeper(run, folder, &error)) {
        give_up(run, spool_has(folder, SPOOL_STARTED), error);
    }
}

static bool spool_order(const struct run *run, const struct start_order *order, GError **error)
{
    const struct runs *runs = run->runs;

    if (mkdirat(runs->spool, run->name, 0711) < 0)
        return fail_errno(error, "cannot make a folder in %s", runs->spool_path);

    g_auto(Fd) folder = open_folder_at(runs->spool, run->name);
    g_auto(Attrs) settings = attrs_copy(&runs->settings);

    hardware_allot(runs->hardware, &order->job, &settings);
    return spool_write(folder, SPOOL_ORDER, CODEC(spooled_run),
                       &(struct spooled_run){*order, settings, runs->site_environment}, error);
}

void runs_start(struct runs *runs, const struct start_order *order)
{
    g_autofree char *name = run_id_format(&order->run);
    g_autoptr(GError) error = NULL;

    if (g_hash_table_contains(runs->by_name, name))
        return;
    if (!job_id_is_valid(order->run.job_id) || strchr(name, '/')) {
        log_line("an order for '%s' is refused: that is not a job id", order->run.job_id);
        return;
    }

    struct run *run = add_run(runs, order);

    if (spool_order(run, order, &error))
        attend(run);
    else
        give_up(run, false, error);
}

void runs_relay(struct runs *runs, enum message_type type, const struct run_note *order)
{
    g_autofree char *name = run_id_format(&order->run);
    const struct run *run = g_hash_table_lookup(runs->by_name, name);

    if (run && run->keeper)
        link_send_message(run->keeper, type, 0, order);
}

void runs_pass_packet(struct runs *runs, struct reader packet)
{
    struct reader rest = packet;
    g_auto(Packet) header = {0};
    g_autofree char *name = packet_read(&rest, &header) ? run_id_format(&header.run) : NULL;
    const struct run *run = name ? g_hash_table_lookup(runs->by_name, name) : NULL;

    if (run && run->keeper)
        link_send_packet(run->keeper, packet);
}

/* The order goes first: with it there and `started` gone, the run would be launched again. */
void runs_forget(struct runs *runs, const char *name)
{
    g_autofree char *order = g_build_filename(name, SPOOL_ORDER, NULL);
    const struct run *run = g_hash_table_lookup(runs->by_name, name);
    g_autofree char *link = run ? g_strconcat(TASK_SOCKET_LINK, run->note.run.job_id, NULL) : NULL;
    struct stat status;

    if (!run)
        return;
    if ((unlinkat(runs->spool, order, 0) < 0 && errno != ENOENT)
        || !remove_tree_at(runs->spool, name))
        log_line("cannot remove %s/%s: %s", runs->spool_path, name, g_strerror(errno));
    /* A later run of the job may have taken that name over. */
    if (fstatat(runs->spool, link, &status, 0) == 0 && status.st_nlink == 1)
        unlinkat(runs->spool, link, 0);
    g_hash_table_remove(runs->by_name, name);
}

static bool load_run(struct runs *runs, const char *name, GError **error)
{
    g_auto(Fd) folder = open_folder_at(runs->spool, name);
    g_auto(spooled_run) spooled = {0};
    g_autoptr(GError) cause = NULL;

    if (folder >= 0 && !spool_has(folder, SPOOL_ORDER)) {
        remove_tree_at(runs->spool, name);
    } else if (spool_read(folder, SPOOL_ORDER, CODEC(spooled_run), &spooled, &cause)) {
        add_run(runs, &spooled.order);
    } else if (cause->code == PBSE_NOSUP) {
        g_propagate_prefixed_error(error, g_steal_pointer(&cause), "%s/%s: ", runs->spool_path,
                                   name);
        return false;
    } else {
        log_failure(cause, "%s/%s is left as it is", runs->spool_path, name);
    }
    return true;
}

static bool load_runs(struct runs *runs, GError **error)
{
    g_auto(GStrv) names = list_folder(runs->spool);

    for (char **name = names; name && *name; name++)
        if (**name != '.' && !load_run(runs, *name, error))
            return false;
    return names || fail_errno(error, "cannot read %s", runs->spool_path);
}

static void attend_each(void *name, void *run, void *unused)
{
    attend(run);
}

void runs_adopt(struct runs *runs)
{
    g_hash_table_foreach(runs->by_name, attend_each, NULL);
}

/* If the spool is wiped, it can no longer show what has started, and that must look like a restart
 * of the node. So its own random id is part of the boot id. */
static char *read_boot_id(const struct runs *runs, GError **error)
{
    g_autofree char *path = g_build_filename(runs->spool_path, ".id", NULL);
    g_autofree char *fresh = g_uuid_string_random();
    g_autofree char *kernel = NULL;
    g_autofree char *own = NULL;

    if ((access(path, F_OK) < 0 && !g_file_set_contents(path, fresh, -1, error))
        || !g_file_get_contents(path, &own, NULL, error)
        || !g_file_get_contents("/proc/sys/kernel/random/boot_id", &kernel, NULL, error))
        return NULL;
    return g_strdup_printf("%.64s/%.64s", g_strstrip(kernel), g_strstrip(own));
}

struct runs *runs_open(struct event_base *loop, const char *home, GError **error)
{
    g_autoptr(Runs) runs = g_new(struct runs, 1);

    *runs = (struct runs){
        .loop = loop,
        .spool_path = g_build_filename(home, MOM_SPOOL, NULL),
        .spool = -1,
        .keeper_path = program_path(PROGRAM_HELPER, "pbs_keeper"),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_run),
    };
    if (!make_folder(runs->spool_path, 0711, error) || !(runs->boot_id = read_boot_id(runs, error)))
        return NULL;
    if ((runs->spool = open_folder_at(AT_FDCWD, runs->spool_path)) < 0) {
        fail_errno(error, "cannot open %s", runs->spool_path);
        return NULL;
    }
    return load_runs(runs, error) ? g_steal_pointer(&runs) : NULL;
}

void runs_close(struct runs *runs)
{
    g_hash_table_unref(runs->by_name);
    attrs_clear(&runs->settings);
    attrs_clear(&runs->site_environment);
    fd_close(runs->spool);
    g_free(runs->spool_path);
    g_free(runs->keeper_path);
    g_free(runs->boot_id);
    g_free(runs);
}
