/* What a job has used, on one node or on several together, and its limits on that. */
#pragma once

#include "lib/model/attrs.h"

struct usage {
    int64_t wall_ms; /* the first node's; it is not summed */
    int64_t cpu_ms;
    int64_t memory_bytes; /* peaks */
    int64_t virtual_bytes;
    int64_t resident_bytes; /* at present, without the file cache; it is not summed */
};

/* In a report, each is a number named "used." and the field's name. */
void usage_write(const struct usage *usage, struct attrs *details);
struct usage usage_read(const struct attrs *details);
/* Adds `times` of `part` to `sum`; negative `times` takes away. */
void usage_add(struct usage *sum, const struct usage *part, int64_t times);
/* Sets a job's resources_used. */
void usage_describe(const struct usage *usage, struct attrs *job);
/* If the job's Resource_List has a limit on walltime, cput or vmem that is passed, says which, and
 * sets the exit status for it. Else NULL. */
char *usage_breach(const struct usage *usage, const struct attrs *job, int *exit_status);
