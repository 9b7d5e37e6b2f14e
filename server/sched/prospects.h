/* The nodes that could have the CPUs for a piece of a request by some later time: those that have
 * them now, and those on which enough jobs end until then. A search for that time need look at no
 * others, so its cost follows the jobs that it waits for, and not the size of the cluster. */
#pragma once

#include "lib/model/request.h"
#include "server/sched/pool.h"
#include "server/sched/profile.h"

struct prospects {
    const struct profile *profile;
    const struct request *request;
    /* A node's host in the pool of what is free now, or of what could be; NULL if it takes no jobs.
     */
    struct host *(*host_of)(void *owner, bool as_now);
    int64_t least_cpus; /* of any piece */
    GHashTable *cpus;   /* that they will have free, by owner */
    GPtrArray *hosts;   /* those that will have enough */
    int64_t pieces;     /* of that least size that they will hold */
    guint next_step;
    int64_t *effort; /* counts the looks at a node */
};

/* NULL if the request has a piece without CPUs. */
struct prospects *prospects_new(const struct profile *profile, const struct pool *free,
                                struct host *(*host_of)(void *owner, bool as_now),
                                const struct request *request, int64_t *effort);
void prospects_free(struct prospects *prospects);
/* Adds what ends by the time. False if the request certainly does not fit then. */
bool prospects_reach(struct prospects *prospects, int64_t time);

typedef struct prospects Prospects;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prospects, prospects_free)
