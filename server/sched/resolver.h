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

/* What a placement takes of one host. */
struct piece {
    struct host *host;
    struct amounts amounts;
};

/* Changes nothing in the pool. If the request fits and `placement` is not NULL, that gets a GArray
 * with one struct piece for each host, in the order of the request's chunks. */
enum verdict resolve(const struct pool *pool, const struct request *request,
                     enum match_policy policy, GArray **placement);
