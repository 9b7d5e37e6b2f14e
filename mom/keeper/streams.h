/* Where a job's standard output and standard error go. */
#pragma once

#include "mom/keeper/job.h"

enum {
    STREAM_OUTPUT,
    STREAM_ERROR,
    STREAM_COUNT
};

enum stream_way {
    STREAM_SPOOLED,  /* into the spool, and delivered at the end */
    STREAM_IN_PLACE, /* straight to its path */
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
/* Adds a line of the system's own to the job's standard error. */
void streams_tell(const struct job *job, const struct stream *streams, const char *text);
void streams_clear(struct stream *streams);
