/* How well a replay served its jobs. Times are in seconds. */
#pragma once

#include "server/sim/replay.h"

struct figures {
    double mean_wait;
    double max_wait;
    double mean_flow;
    double max_flow;
    double mean_bounded_slowdown;
    double max_bounded_slowdown;
    double makespan;    /* from the first submission to the last end */
    double utilization; /* of the CPUs in that time, from 0 to 1 */
};

/* Over the jobs that ran to their end. All are 0 if none did. */
struct figures figures_of(const struct replay *replay);

static inline double passage_flow(const struct passage *passage)
{
    return passage->end_s - (double)passage->job->submit_s;
}

/* The flow over the run time, where that counts as at least 10 s; and never below 1. */
double passage_bounded_slowdown(const struct passage *passage);
