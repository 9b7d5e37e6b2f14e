/* What qhist says of a job that has ended. */
#pragma once

#include "lib/wire/message.h"

#define NO_FIGURE (-1)

enum resource {
    RESOURCE_WALLTIME,
    RESOURCE_CPUT,
    RESOURCE_MEM,
    RESOURCE_VMEM,
    RESOURCE_COUNT
};

struct summary {
    const char *id;
    const struct attrs *job;
    const char *outcome; /* one of OUTCOMES */
    char *reason;
    int64_t cpus;
    /* In seconds or bytes, or NO_FIGURE. An array's are those of one task. */
    int64_t asked[RESOURCE_COUNT];
    int64_t used[RESOURCE_COUNT];
};

#define OUTCOMES "succeeded,failed,walltime,cput,memory,killed,aborted,deleted"

/* Its name in Resource_List. */
const char *resource_name(enum resource resource);
static inline bool resource_is_time(enum resource resource)
{
    return resource <= RESOURCE_CPUT;
}

const char *outcome_of(const struct attrs *job);
/* It borrows from `object`. */
struct summary summary_of(const struct object_status *object);
void summary_clear(struct summary *summary);

typedef struct summary Summary;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, summary_clear)
