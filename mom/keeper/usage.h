/* What a job's processes use, and its limits on that. The keeper is a child subreaper, so the job's
 * processes are exactly its descendants. */
#pragma once

#include "mom/keeper/job.h"

struct usage {
    gint64 started_us; /* on the monotonic clock */
    int64_t wall_ms;
    int64_t cpu_ms;
    int64_t peak_resident_bytes;
    int64_t peak_virtual_bytes;
};

/* With `alive` false, there are known to be no processes left to look at. */
void usage_sample(struct usage *usage, bool alive);
/* Adds resources_used. */
void usage_describe(const struct usage *usage, struct attrs *details);
/* If a limit is passed, says which, and sets the exit status for it. Else NULL. */
char *usage_breach(const struct usage *usage, const struct job *job, int *exit_status);
/* How long the next sample can wait without a limit being missed. */
int64_t usage_next_sample_ms(const struct usage *usage, const struct job *job);
