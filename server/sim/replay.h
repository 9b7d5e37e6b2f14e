/* One run of a trace through the core, under one policy. */
#pragma once

#include "server/sim/setup.h"
#include "server/sim/trace.h"

/* A job that ran to its end. Times are seconds on the trace's clock. */
struct passage {
    const struct trace_job *job;
    int64_t cpus;
    double start_s; /* of its last run */
    double end_s;
    guint start_rank; /* how many starts there were before that */
};

struct loss {
    guint count;
    char *example; /* the first such job, and the reason */
};

struct replay {
    char *policy;
    int64_t cpus;     /* of the nodes that are online */
    GArray *passages; /* in the order of their starts */
    struct loss refused;
    struct loss stranded; /* admitted, and never run to their end */
};

struct replay *replay_run(const struct setup *setup, const char *policy, const struct trace *trace,
                          GError **error);
void replay_free(struct replay *replay);

static inline const struct passage *replay_passage(const struct replay *replay, guint index)
{
    return &g_array_index(replay->passages, struct passage, index);
}
