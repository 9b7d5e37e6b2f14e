#include "mom/keeper/delivery.h"

#include <errno.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "mom/keeper/errand.h"

#define DEFAULT_RCP "scp -Bp -o ConnectTimeout=30 -o ServerAliveInterval=30 --"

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
    g_auto(GStrv) command = text_arguments(job_setting(job, SETTING_RCP) ?: DEFAULT_RCP);
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    char *environment[] = {("PATH=" DEFAULT_PATH), home, NULL};
    g_autofree char *complaint = NULL;
    int status;

    /* A site's command may not know --. */
    if (*target == '-')
        return fail(error, PBSE_BADHOST, "'%s' is not a host's name", stream->remote_host);
    for (char **word = command; *word; word++)
        g_ptr_array_add(argv, *word);
    g_ptr_array_add(argv, source);
    g_ptr_array_add(argv, target);
    g_ptr_array_add(argv, NULL);
    fchmod(from, 0666 & ~job_output_umask(job));

    bool ran = g_spawn_sync(NULL, (char **)argv->pdata, environment,
                            G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                            NULL, &complaint, &status, error);

    fchmod(from, 0600);
    return ran
        && (status == 0
            || fail(error, PBSE_SYSTEM, "%s to %s failed: %.500s", command[0], target,
                    *g_strstrip(complaint) ? g_strdelimit(complaint, "\r\n", ' ')
                                           : "it gave no reason"));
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
    g_auto(Fd) from = openat(keeper->job.folder, stream->spool_name, O_RDONLY | O_CLOEXEC);
    g_autofree char *doing = g_strconcat("writing ", stream->path, NULL);

    return errand_as_user(keeper, copy_as_user, &(struct delivery){stream, from}, doing, error);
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
        g_string_append_printf(news, "is kept on %s as %s", job_node(job), path);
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
