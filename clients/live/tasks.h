/* How far an array has got. */
#pragma once

#include "lib/wire/message.h"

/* What task_counts_of() reads of a job. */
#define TASK_ATTRIBUTES "array_state_count,array_failed_count"

struct task_counts {
    int64_t waiting;
    int64_t running;
    int64_t done;   /* with status 0 */
    int64_t failed; /* or deleted */
    int64_t all;    /* 0 for a job that is no array */
};

struct task_counts task_counts_of(const struct object_status *job);
