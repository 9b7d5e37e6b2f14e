#include "mom/keeper/delivery.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/process.h"
#include "mom/keeper/environment.h"

#define GRACE_AFTER_STOP_MS 5000

/* File systems on which a path means the same file on every host. */
static const uint32_t shared_file_systems[] = {
    0x00006969, /* NFS */
    0x0bd00bd0, /* Lustre */
    0x47504653, /* GPFS */
    0x19830326, /* BeeGFS */
    0x00c36400, /* Ceph */
    0xaad7aaea, /* PanFS */
    0xff534d42, /* CIFS */
    0xfe534d42, /* SMB2 */
    0x5346414f, /* OpenAFS */
    0x01161970, /* GFS2 */
    0x7461636f, /* OCFS2 */
};

static bool is_shared(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct statfs system;

    if (statfs(folder, &system) < 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(shared_file_systems); i++)
        if ((uint32_t)system.f_type == shared_file_systems[i])
            return true;
    return false;
}

/* The spool's copy is about to go, so this one is synced. */
static bool copy_and_close(int from, int to)
{
    g_auto(Fd) file = to;
    off_t offset = 0;
    ssize_t copied;

    while ((copied = TEMP_FAILURE_RETRY(sendfile(file, from, &offset, 1 << 30))) > 0)
        ;
    return copied == 0 && (!offset || fdatasync(file) == 0 || errno == EINVAL)
        && close(fd_steal(&file)) == 0;
}

/* Tools take the file's presence for the end of the job, so it appears complete. A link, a device,
 * or a file in a folder that the user cannot change is written through instead. */
static bool copy_here(int from, const struct stream *stream, GError **error)
{
    bool is_folder = g_file_test(stream->path, G_FILE_TEST_IS_DIR);
    g_autofree char *path =
        g_build_filename(stream->path, is_folder ? stream->default_name : NULL, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".pbs-XXXXXX", NULL);
    struct stat status;
    bool replaceable =
        lstat(path, &status) < 0
        || (S_ISREG(status.st_mode) && status.st_uid == geteuid() && access(path, W_OK) == 0);
    int file = replaceable ? g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666) : -1;

    if (file < 0) {
        file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY | O_NONBLOCK | O_CLOEXEC, 0666);
        return (file >= 0 && fcntl(file, F_SETFL, 0) == 0 && copy_and_close(from, file))
            || fail_errno(error, "cannot write %s", path);
    }
    if (copy_and_close(from, file) && rename(draft, path) == 0)
        return true;
    fail_errno(error, "cannot write %s", path);
    unlink(draft);
    return false;
}

static bool copy_there(const struct job *job, int from, const struct stream *stream, GError **error)
{
    g_autofree char *source = g_build_filename(job->path, stream->spool_name, NULL);
    g_autofree char *target = g_strconcat(stream->remote_host, ":", stream->path, NULL);
    g_autofree char *home = g_strconcat("HOME=", job->user->home, NULL);
    char *argv[] = {"scp",  "-Bp",  "-o", "ConnectTimeout=30", "-o", "ServerAliveInterval=30", "--",
                    source, target, NULL};
    char *environment[] = {("PATH=" DEFAULT_PATH), home, NULL};
    g_autofree char *complaint = NULL;
    int status;

    fchmod(from, 0666 & ~job_umask(job, 077));

    bool ran = g_spawn_sync(NULL, argv, environment,
                            G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                            NULL, &complaint, &status, error);

    fchmod(from, 0600);
    return ran
        && (status == 0
            || fail(error, PBSE_SYSTEM, "scp to %s failed: %.500s", target,
                    g_strdelimit(g_strstrip(complaint), "\r\n", ' ')));
}

/* Says what went wrong on the pipe. */
G_NORETURN static void deliver_as_user(const struct job *job, const struct stream *stream, int pipe)
{
    int from = openat(job->folder, stream->spool_name, O_RDONLY | O_CLOEXEC);
    GError *error = NULL;

    process_reset_signals();
    close(KEEPER_LISTENER);
    umask(job_umask(job, 077));
    if (job_become_user(job, &error)
        && (stream->remote_host && !is_shared(stream->path) ? copy_there(job, from, stream, &error)
                                                            : copy_here(from, stream, &error)))
        _exit(EXIT_SUCCESS);
    dprintf(pipe, "%s", error->message);
    _exit(EXIT_FAILURE);
}

struct courier {
    struct event_base *loop;
    struct event *deadline;
    bool reported;
};

static void on_courier_event(evutil_socket_t pipe, short what, void *context)
{
    struct courier *courier = context;

    courier->reported = what & EV_READ;
    event_base_loopbreak(courier->loop);
}

/* Walltime no longer applies, so only qdel can end a delivery that hangs. */
static void on_order(void *context, enum message_type type, const struct attrs *details)
{
    const struct courier *courier = context;

    if (type == MSG_ORDER_STOP && !evtimer_pending(courier->deadline, NULL))
        timer_start(courier->deadline, GRACE_AFTER_STOP_MS);
}

/* Whether the child has closed or written to its pipe, rather than being given up on. */
static bool await_courier(struct keeper *keeper, int pipe)
{
    struct courier courier = {keeper->loop};
    g_autoptr(Event) report = event_new(keeper->loop, pipe, EV_READ, on_courier_event, &courier);
    G_GNUC_UNUSED g_autoptr(Event) deadline = courier.deadline =
        evtimer_new(keeper->loop, on_courier_event, &courier);

    event_add(report, NULL);
    keeper_run_loop(keeper, on_order, &courier);
    return courier.reported;
}

static bool deliver(struct keeper *keeper, const struct stream *stream, GError **error)
{
    int ends[2];
    int status = 0;

    if (pipe2(ends, O_CLOEXEC) < 0)
        return fail_errno(error, "cannot make a pipe");

    g_auto(Fd) reading = ends[0];
    pid_t child = fork();

    if (child == 0)
        deliver_as_user(&keeper->job, stream, ends[1]);
    fd_close(ends[1]);
    if (child < 0)
        return fail_errno(error, "cannot start a process");
    if (!await_courier(keeper, reading)) {
        process_signal_descendants(SIGKILL, 0);
        return fail(error, PBSE_SYSTEM, "the job was deleted while writing %s hung", stream->path);
    }

    g_autoptr(GBytes) said = read_all(reading, 1 << 16);

    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0
        || fail(error, PBSE_SYSTEM, "%s",
                said && g_bytes_get_size(said) ? (const char *)g_bytes_get_data(said, NULL)
                                               : "the copy was killed");
}

static void keep(const struct job *job, const struct stream *stream, const char *why, GString *news)
{
    const char *folder = job_setting(job, SETTING_UNDELIVERED);
    unsigned run = job->spooled.order.run.number;
    g_autofree char *later_run = run > 1 ? g_strdup_printf(".%u", run) : NULL;
    g_autofree char *path =
        g_strdup_printf("%s/%s%s.%s", folder, job_id(job), later_run ?: "", stream->kept_suffix);

    g_mkdir_with_parents(folder, 0755);
    g_string_append_printf(news, "%s%s%s%s ", news->len ? "; " : "", why ?: "", why ? ", so " : "",
                           stream->spool_name);
    if (renameat(job->folder, stream->spool_name, AT_FDCWD, path) == 0)
        g_string_append_printf(news, "is kept on %s as %s", job_setting(job, SETTING_NODE), path);
    else
        g_string_append_printf(news, "is lost: it cannot be kept as %s: %s", path,
                               g_strerror(errno));
}

static bool is_spooled(const struct job *job, const struct stream *stream, off_t least_size)
{
    struct stat status;

    return stream->way == STREAM_SPOOLED
        && fstatat(job->folder, stream->spool_name, &status, 0) == 0
        && status.st_size >= least_size;
}

bool streams_await_delivery(const struct job *job, const struct stream *streams)
{
    return is_spooled(job, &streams[STREAM_OUTPUT], 0)
        || is_spooled(job, &streams[STREAM_ERROR], 0);
}

/* Standard output goes last, for those who wait for that file alone. */
void deliver_streams(struct keeper *keeper, GString *news)
{
    const struct job *job = &keeper->job;
    const struct stream *streams = keeper->streams;

    for (int which = STREAM_COUNT; which-- > 0;) {
        g_autoptr(GError) error = NULL;

        if (is_spooled(job, &streams[which], 0) && !deliver(keeper, &streams[which], &error))
            keep(job, &streams[which], error->message, news);
    }
}

void keep_streams(const struct job *job, const struct stream *streams, GString *news)
{
    for (int which = 0; which < STREAM_COUNT; which++)
        if (is_spooled(job, &streams[which], 1))
            keep(job, &streams[which], NULL, news);
}
