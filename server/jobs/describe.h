/* The attributes of a job that are worked out when somebody asks, and never stored. */
#pragma once

#include "server/jobs/jobs.h"

/* A waiting job's comment may take a search of the nodes, so it is made only if it is wanted. */
void job_describe(struct jobs *jobs, const struct job *job, bool with_comment,
                  struct attrs *derived);
/* The same for a record of the history. */
void job_describe_past(const char *server_name, const struct attrs *notes, struct attrs *derived);
/* Its job_state, as listings have it. */
const char *job_shown_state(const struct jobs *jobs, const struct job *job);

/* What the scheduler knows of a job takes work to find out, and is added only on request. */
enum aspect {
    ASPECT_PRIORITY = 1 << 0,
    ASPECT_CLAIM = 1 << 1,
    ASPECT_REASON = 1 << 2,
    ASPECT_REMEDY = 1 << 3
};

void job_describe_plan(struct jobs *jobs, const struct job *job, unsigned aspects,
                       struct attrs *derived);
/* The id in a listing, where a bundle has its indices in it. */
char *job_listed_id(const char *server_name, struct job_key key, const struct attrs *notes);
