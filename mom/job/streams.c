#include "mom/job/streams.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/model/output_path.h"
#include "lib/model/pe.h"
#include "mom/job/rights.h"
#include "mom/job/user_path.h"

static void locate(const struct job *job, struct stream *stream, const char *output_path)
{
    g_autofree char *host = output_path_host(output_path);
    g_autofree char *path = user_path_expand(job, output_path_file(output_path));

    if ((stream->path = user_path_here(job, host, path)))
        return;
    stream->path = g_steal_pointer(&path);
    stream->remote_host = g_steal_pointer(&host);
}

/* The task NAME-INDEX writes NAME.oNUMBER-INDEX. */
static char *default_name(const struct job *job, char letter)
{
    const char *index = job_attribute(job, "job_array_id");
    g_autofree char *ending = index ? g_strconcat("-", index, NULL) : g_strdup("");
    g_autofree char *stem = g_strdup(job_attribute(job, "Job_Name"));

    if (g_str_has_suffix(stem, ending))
        stem[strlen(stem) - strlen(ending)] = '\0';

    g_autofree char *name = output_default_name(stem, job_id(job), letter);

    return g_strconcat(name, ending, NULL);
}

static void plan_stream(const struct job *job, struct stream *stream, const char *attribute,
                        char letter)
{
    const char *keep = job_attribute(job, "Keep_Files");
    bool direct = strchr(keep, 'd') && (strchr(keep, letter) || text_equal(keep, "d"));

    stream->default_name = default_name(job, letter);
    if (strchr(keep, letter) && !direct)
        stream->path = g_build_filename(job->user->home, stream->default_name, NULL);
    else
        locate(job, stream, job_attribute(job, attribute) ?: "/dev/null");
    stream->way =
        direct || strchr(keep, letter) || text_equal(stream->path, "/dev/null")
                || (!stream->remote_host && job_setting_is_on(job, SETTING_SPOOL_IN_PLACE, false))
            ? STREAM_IN_PLACE
            : STREAM_SPOOLED;
}

void streams_init(struct stream *streams)
{
    streams[STREAM_OUTPUT] = (struct stream){STREAM_SPOOLED, "stdout", "OU", .file = -1};
    streams[STREAM_ERROR] = (struct stream){STREAM_SPOOLED, "stderr", "ER", .file = -1};
}

void streams_plan(const struct job *job, struct stream *streams)
{
    struct stream *output = &streams[STREAM_OUTPUT];
    struct stream *errors = &streams[STREAM_ERROR];
    const char *join = job_attribute(job, "Join_Path");

    if (!job_is_first(job) || job_is_interactive(job)) {
        output->way = STREAM_RELAYED;
        errors->way =
            job_is_interactive(job) || !text_equal(join, "n") ? STREAM_JOINED : STREAM_RELAYED;
        return;
    }
    plan_stream(job, output, "Output_Path", 'o');
    plan_stream(job, errors, "Error_Path", 'e');
    /* Two streams with one path are joined, or one would replace the other. */
    if (text_equal(join, "eo"))
        output->way = STREAM_JOINED;
    else if (text_equal(join, "oe")
             || (text_equal(output->path, errors->path)
                 && text_equal(output->remote_host, errors->remote_host)))
        errors->way = STREAM_JOINED;
}

/* Without O_NONBLOCK, a FIFO that has no reader would hold the keeper for ever. */
static int open_in_place(const struct job *job, const struct stream *stream, GError **error)
{
    int manner = job_is_sge(&job->spooled.order.job) ? O_APPEND : O_TRUNC;
    mode_t saved = umask(job_output_umask(job));
    int file = job_open_as_user(job, stream->path,
                                O_WRONLY | O_CREAT | manner | O_NOCTTY | O_NONBLOCK, 0666);

    umask(saved);
    if (file < 0)
        fail(error, PBSE_BADATVAL, "cannot open %s: %s", stream->path, g_strerror(errno));
    else
        fcntl(file, F_SETFL, O_APPEND);
    return file;
}

bool streams_open(const struct job *job, struct stream *streams, GError **error)
{
    for (struct stream *stream = streams; stream < streams + STREAM_COUNT; stream++) {
        if (stream->way == STREAM_JOINED || stream->way == STREAM_RELAYED)
            continue;
        stream->file = stream->way == STREAM_SPOOLED
                         ? job_make_file(job, stream->spool_name, 0600, error)
                         : open_in_place(job, stream, error);
        if (stream->file < 0)
            return false;
    }
    return true;
}

static const struct stream *carrier_of(const struct stream *streams, int which)
{
    return &streams[streams[which].way == STREAM_JOINED ? !which : which];
}

int streams_file(const struct stream *streams, int which)
{
    return carrier_of(streams, which)->file;
}

const char *streams_path(const struct stream *streams, int which)
{
    return carrier_of(streams, which)->path;
}

bool streams_are_one(const struct stream *streams)
{
    return carrier_of(streams, STREAM_OUTPUT) == carrier_of(streams, STREAM_ERROR);
}

void streams_reopen(const struct job *job, struct stream *streams)
{
    for (struct stream *stream = streams; stream < streams + STREAM_COUNT; stream++)
        if (stream->way == STREAM_SPOOLED)
            stream->file = openat(job->folder, stream->spool_name, O_WRONLY | O_APPEND | O_CLOEXEC);
}

/* The job shares the flags of its own descriptor, so a pipe or a terminal is opened anew. */
int streams_open_writer(const struct job *job, const struct stream *streams, int which)
{
    int file = streams_file(streams, which);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    struct stat status;

    if (fstat(file, &status) < 0)
        return -1;
    if (S_ISREG(status.st_mode))
        return fcntl(file, F_DUPFD_CLOEXEC, 0);
    return carrier_of(streams, which)->way == STREAM_IN_PLACE
             ? job_open_as_user(job, path, O_WRONLY | O_NONBLOCK | O_NOCTTY, 0)
             : open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

int streams_open_reader(const struct job *job, const struct stream *streams, int which,
                        GError **error)
{
    const struct stream *stream = carrier_of(streams, which);
    g_auto(Fd) file = stream->way == STREAM_SPOOLED
                        ? openat(job->folder, stream->spool_name, O_RDONLY | O_CLOEXEC)
                    : stream->way == STREAM_IN_PLACE
                        ? job_open_as_user(job, stream->path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0)
                        : -1;
    struct stat status;

    if (stream->way == STREAM_RELAYED)
        fail(error, PBSE_IVALREQ, "the job is interactive, so its output goes to its terminal");
    else if (file < 0 || fstat(file, &status) < 0)
        fail_errno(error, "cannot read the job's %s", stream->spool_name);
    else if (!S_ISREG(status.st_mode))
        fail(error, PBSE_IVALREQ, "the job's %s goes to %s, which is not a file",
             stream->spool_name, stream->path);
    else
        return fd_steal(&file);
    return -1;
}

void streams_say(const struct job *job, const struct stream *streams, int which, const char *line)
{
    g_auto(Fd) file = streams_open_writer(job, streams, which);
    g_autofree char *text = g_strconcat(line, "\n", NULL);

    if (file >= 0 && job->user)
        job_write_as_user(job, file, text, strlen(text));
}

void streams_tell(const struct job *job, const struct stream *streams, const char *text)
{
    struct stat status;
    bool empty = fstat(streams_file(streams, STREAM_ERROR), &status) < 0 || !status.st_size;
    g_autofree char *line = g_strconcat(empty ? "" : "\n", "=>> PBS: ", text, NULL);

    streams_say(job, streams, STREAM_ERROR, line);
}

void streams_clear(struct stream *streams)
{
    for (struct stream *stream = streams; stream < streams + STREAM_COUNT; stream++) {
        fd_close(stream->file);
        g_free(stream->remote_host);
        g_free(stream->path);
        g_free(stream->default_name);
    }
}
