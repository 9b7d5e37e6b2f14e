/* A recorded workload: when each job came, what it asked for and how long it ran. */
#pragma once

#include "lib/model/attrs.h"

struct trace_job {
    const char *id;
    const char *user;
    const char *group;
    const char *queue;   /* NULL if the trace does not say */
    struct attrs wishes; /* as qsub would send them */
    int64_t submit_s;    /* on the trace's own clock */
    int64_t run_s;
};

/* Zeroed, it is empty. */
struct trace {
    GArray *jobs; /* in the order of submission */
    GStringChunk *names;
    int64_t origin_s;        /* when its clock began, since the epoch */
    guint dropped;           /* jobs that never ran, or have no size */
    bool passes_over_faults; /* a malformed line gets only a warning */
};

/* Reads files, folders of them, or - for standard input. They may be compressed. */
bool trace_read(struct trace *trace, const GPtrArray *paths, GError **error);
/* Keeps at most `count` jobs, from the one with index `first` on. */
bool trace_keep_window(struct trace *trace, guint first, guint count, GError **error);
void trace_clear(struct trace *trace);

static inline const struct trace_job *trace_job(const struct trace *trace, guint index)
{
    return &g_array_index(trace->jobs, struct trace_job, index);
}

typedef struct trace Trace;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)
