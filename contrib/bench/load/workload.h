/* The payloads of requests, as qsub and qstat make them. */
#pragma once

#include "lib/base/account.h"
#include "lib/model/attrs.h"

/* What is the same for all the jobs of one user. */
struct habits {
    struct attrs attributes;
    struct attrs environment;
    char *script;
};

struct habits habits_of(const struct account *user);
void habits_clear(struct habits *habits);

/* qsub -l nodes=...,walltime=... job.sh, of a random size that so many nodes can hold. */
GBytes *workload_submission(const struct habits *habits, guint nodes);
/* qstat JOB, for a random job number up to `last`. */
GBytes *workload_query(int64_t last);
