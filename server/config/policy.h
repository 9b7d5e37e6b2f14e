/* The server's settings for scheduling, in the form in which a pass reads them. */
#pragma once

#include "lib/model/attrs.h"
#include "server/sched/meter.h"
#include "server/sched/priority.h"

/* In the order of node_allocation's choices. */
enum allocation {
    ALLOCATE_TIGHTEST,
    ALLOCATE_EMPTIEST,
    ALLOCATE_FIRST,
    ALLOCATE_LAST,
    ALLOCATE_SMALLEST,
    ALLOCATE_LEAST_LOADED
};

struct policy {
    bool is_external; /* another program schedules, and the rest does not apply */
    enum allocation allocation;
    bool backfill;
    guint reservation_depth;
    int64_t overtake_age_s; /* 0 for none */
    bool suspends;          /* preempted jobs, and does not requeue them */

    struct weights weights;
    int max_job_priority;
    int64_t xfactor_min_s;
    bool predicts;
    struct meter_rules metering;
    bool fairshare_as_ratio;
    bool order_drifts; /* time or usage can change which of two waiting jobs is first */
};

struct policy policy_read(const struct attrs *settings);
