/* Putting into words why a request does not fit a pool. */
#pragma once

#include "server/sched/resolver.h"

/* A clause with the cause and the figures: "it needs 3 CPUs on one node, and the most is 2 CPUs".
 * With `now` the pool holds what is free at present, and the clause says so. */
char *shortage_describe(const struct pool *pool, const struct request *request,
                        enum match_policy policy, bool now);
