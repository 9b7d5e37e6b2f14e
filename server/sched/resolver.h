/* The one resolver. It places a request on a pool, whether to ask if the request could ever run or
 * to start it now. */
#pragma once

#include "lib/model/request.h"
#include "server/sched/pool.h"

enum match_policy {
    MATCH_FLEXIBLE,
    MATCH_PACK,
    MATCH_EXACTNODE
};

enum verdict {
    FITS,
    DOES_NOT_FIT,
    TOO_INTRICATE, /* the search among several unlike chunks was cut short */
};

/* How a job uses a host, apart from the amounts. */
struct terms {
    bool exclusive;
    int64_t ranks;   /* of all its chunks there */
    int64_t threads; /* of the first of them; 0 if it has no select= */
};

/* What a placement takes of one host. */
struct piece {
    struct host *host;
    struct amounts amounts;
    struct terms terms;
};

/* The policy that holds for a request: its own arrangement, else the server's. */
enum match_policy match_policy_for(const struct request *request, enum match_policy policy);

/* Changes nothing in the pool. If the request fits and `placement` is not NULL, that gets a GArray
 * with one struct piece for each host, in the order of the request's chunks. */
enum verdict resolve(const struct pool *pool, const struct request *request,
                     enum match_policy policy, GArray **placement);
/* The same, on the hosts as a lens shows them. */
enum verdict resolve_through(const struct pool *pool, const struct lens *lens,
                             const struct request *request, enum match_policy policy,
                             GArray **placement);
