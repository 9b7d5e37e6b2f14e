/* Where a job's standard output and standard error go. */
#pragma once

#include "mom/job/job.h"

enum {
    STREAM_OUTPUT,
    STREAM_ERROR,
    STREAM_COUNT
};

/* Its descriptor in a process, and its channel in a conduit. */
static inline unsigned stream_channel(int which)
{
    return (unsigned)which + 1;
}

enum stream_way {
    STREAM_SPOOLED,  /* into the spool, and delivered at the end */
    STREAM_IN_PLACE, /* straight to its path */
    STREAM_RELAYED,  /* to a terminal, or to the first node; mom/tasks/ opens it */
    STREAM_JOINED,   /* with the other one */
};

struct stream {
    enum stream_way way;
    const char *spool_name;
    const char *kept_suffix; /* of its name among the undelivered */
    char *remote_host;       /* NULL if the path can be reached from here */
    char *path;
    char *default_name; /* for a path that turns out to be a folder */
    int file;           /* -1 until it is opened */
};

void streams_init(struct stream *streams);
/* It touches no file. The job's user must have been found. */
void streams_plan(const struct job *job, struct stream *streams);
/* The error is PBSE_BADATVAL if it is the user's path that cannot be written. */
bool streams_open(const struct job *job, struct stream *streams, GError **error);
/* The descriptor that the job gets for a stream. */
int streams_file(const struct stream *streams, int which);
/* Where it ends up; NULL on a sister. */
const char *streams_path(const struct stream *streams, int which);
bool streams_are_one(const struct stream *streams);
/* For a keeper that takes over from a dead one: opens those that are in the spool. */
void streams_reopen(const struct job *job, struct stream *streams);
/* A new descriptor for a stream, on which the keeper can write without waiting for a reader. */
int streams_open_writer(const struct job *job, const struct stream *streams, int which);
/* One on which to read it from its start. */
int streams_open_reader(const struct job *job, const struct stream *streams, int which,
                        GError **error);
/* Adds a line to a stream. */
void streams_say(const struct job *job, const struct stream *streams, int which, const char *line);
/* Adds a line of the system's own to the job's standard error. */
void streams_tell(const struct job *job, const struct stream *streams, const char *text);
void streams_clear(struct stream *streams);
