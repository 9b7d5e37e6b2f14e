#include "mom/keeper/delivery.h"

#include <errno.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "mom/keeper/copiers.h"
#include "mom/keeper/errand.h"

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
    g_autofree char *source = g_build_filename(job->path, stream->default_name, NULL);

    fchmod(from, 0666 & ~job_output_umask(job));

    bool copied = copy_to_host(job, source, stream->remote_host, stream->path, error);

    fchmod(from, 0600);
    return copied;
}

struct delivery {
    const struct stream *stream;
    int from;
};

static bool copy_as_user(const struct job *job, const void *what, GError **error)
{
    const struct delivery *delivery = what;
    const struct stream *stream = delivery->stream;

    umask(job_output_umask(job));
    return stream->remote_host && !path_is_shared(stream->path)
             ? copy_there(job, delivery->from, stream, error)
             : copy_here(delivery->from, stream, error);
}

static bool deliver(struct keeper *keeper, const struct stream *stream, GError **error)
{
    int folder = keeper->job.folder;
    g_auto(Fd) from = openat(folder, stream->spool_name, O_RDONLY | O_CLOEXEC);
    g_autofree char *doing = g_strconcat("writing ", stream->path, NULL);

    /* A path on another host may be a folder, where the file gets the name that it has here. */
    if (stream->remote_host
        && linkat(folder, stream->spool_name, folder, stream->default_name, 0) < 0
        && errno != EEXIST)
        return fail_errno(error, "cannot make %s in the spool", stream->default_name);
    return errand_as_user(keeper, copy_as_user, &(struct delivery){stream, from}, doing, error);
}

static void keep(struct keeper *keeper, const struct stream *stream, const GError *cause)
{
    const struct job *job = &keeper->job;
    const char *folder = job_setting(job, SETTING_UNDELIVERED);
    unsigned run = job->spooled.order.run.number;
    g_autofree char *later_run = run > 1 ? g_strdup_printf(".%u", run) : NULL;
    g_autofree char *name =
        g_strdup_printf("%s%s.%s", job_id(job), later_run ?: "", stream->kept_suffix);
    g_autofree char *why = cause ? g_strconcat(cause->message, ", so ", NULL) : g_strdup("");
    g_autofree char *spool = g_path_get_dirname(job->path);
    /* The usual place may be on another disk, or need room that is not there. */
    g_auto(GStrv) places = g_new0(char *, 3);

    places[0] = g_build_filename(folder, name, NULL);
    places[1] = g_strconcat(spool, "/undelivered.", name, NULL);
    g_mkdir_with_parents(folder, 0755);
    keeper->has_undelivered |= cause != NULL;
    for (char **place = places; *place; place++)
        if (renameat(job->folder, stream->spool_name, AT_FDCWD, *place) == 0) {
            keeper_add_news(keeper, "%s%s is kept on %s as %s", why, stream->spool_name,
                            job_node(job), *place);
            return;
        }
    keeper_add_news(keeper, "%s%s is lost: it cannot be kept as %s: %s", why, stream->spool_name,
                    places[0], g_strerror(errno));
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

/* Standard output goes last, for those who wait for that file alone. What has arrived leaves the
 * spool, so that a keeper that takes over does not deliver it again. */
void deliver_streams(struct keeper *keeper)
{
    for (int which = STREAM_COUNT; which-- > 0;) {
        const struct stream *stream = &keeper->streams[which];
        g_autoptr(GError) error = NULL;

        if (!is_spooled(&keeper->job, stream, 0))
            continue;
        if (deliver(keeper, stream, &error))
            unlinkat(keeper->job.folder, stream->spool_name, 0);
        else
            keep(keeper, stream, error);
    }
}

void keep_streams(struct keeper *keeper)
{
    for (int which = 0; which < STREAM_COUNT; which++)
        if (is_spooled(&keeper->job, &keeper->streams[which], 1))
            keep(keeper, &keeper->streams[which], NULL);
}
