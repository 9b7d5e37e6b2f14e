/* Running totals of jobs, for limits and for listings, so that neither walks the jobs. */
#pragma once

#include <glib.h>

#include "lib/model/policy.h"
#include "server/sched/need.h"

/* In the order of state_count, which counts suspended jobs as running. */
enum job_state {
    JOB_QUEUED,
    JOB_HELD,
    JOB_WAITING,
    JOB_RUNNING,
    JOB_EXITING,
    JOB_COMPLETE,
    JOB_SUSPENDED,
    JOB_ARRAY, /* an array's own record, until its last task has completed */
    JOB_STATE_COUNT,
    JOB_NOWHERE
};

struct tally {
    int64_t jobs[JOB_STATE_COUNT];
    struct amounts assigned; /* to those that run */
    int64_t nodect;
    struct load asked; /* by those that have yet to */
};

enum scope {
    SCOPE_SERVER,
    SCOPE_USER,
    SCOPE_GROUP,
    SCOPE_QUEUE,
    SCOPE_QUEUE_USER,
    SCOPE_QUEUE_GROUP,
    SCOPE_COUNT
};

/* Whom a job runs for. Jobs of one party are under the same limits. */
struct party {
    char *key;
    char *queue;
    char *user;
    char *group;
    struct tally *tallies[SCOPE_COUNT];
    struct principal *principals[PRINCIPAL_KINDS]; /* NULL for an account or a QOS that it lacks */
};

#define EACH_PRINCIPAL(each, party)                                                                \
    for (struct principal *const *each##_at = (party)->principals, *(each);                        \
         each##_at < (party)->principals + PRINCIPAL_KINDS; each##_at++)                           \
        if (((each) = *each##_at) != NULL)

struct census {
    GHashTable *parties;
    GHashTable *tallies;
    const struct tally *server;
};

void census_init(struct census *census);
void census_clear(struct census *census);

/* Parties last as long as the census. Their principals are for its user to set. */
struct party *census_party(struct census *census, const char *queue, const struct attrs *job);
/* The totals of a queue, or with NULL of the server. */
const struct tally *census_tally(struct census *census, const char *queue);

/* Adds `times` of `part`. The sum may wrap round, as a billion large tasks can make it, and is
 * right again once they are taken away. */
void load_add(struct load *sum, const struct load *part, int64_t times);

int64_t tally_pending(const struct tally *tally);
int64_t tally_running(const struct tally *tally);
int64_t tally_unfinished(const struct tally *tally);
/* Adds total_jobs, state_count and resources_assigned. */
void tally_describe(const struct tally *tally, const struct metrics *metrics,
                    struct attrs *derived);
