/* Measures a job's processes on one node against its limits. It takes the cell's figures, and
 * samples the keeper's descendants for those that the cell lacks. */
#pragma once

#include "lib/model/usage.h"
#include "mom/job/job.h"

/* Zeroed, its clock stands at 0. */
struct meter {
    struct usage usage;
    int64_t oom_kills;
    int64_t sampled_bytes; /* the last sample of memory, where the kernel enforces no limit */
    gint64 running_since_us;
    gint64 earlier_us;
    int64_t outside_cpu_ms; /* of children that were not the job's */
};

void meter_run_clock(struct meter *meter, bool running);
/* Leaves the children that have been waited for until now out of the job's CPU time. */
void meter_discount_children(struct meter *meter);
/* With `alive` false, there are known to be no processes left to look at. */
void meter_sample(struct meter *meter, const struct job *job, bool alive);
/* Whether the kernel has killed a process since the last sample. It costs less than one. */
bool meter_has_new_oom_kill(const struct meter *meter, const struct job *job);
/* If a limit is passed, says which, and sets the exit status for it. Else NULL. */
char *meter_breach(const struct meter *meter, const struct job *job, int *exit_status);
/* How long the next sample can wait without a limit being missed. */
int64_t meter_next_sample_ms(const struct meter *meter, const struct job *job);
