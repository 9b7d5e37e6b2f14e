/* The metrics that the cluster has and no node, such as licences. The server's resources_available
 * says how much there is. A running job's part is booked with its first share. */
#pragma once

#include "server/jobs/jobs.h"

/* Puts what there is of each of them into `room`: in all, or what is free now. */
void supply_read(const struct jobs *jobs, bool now, struct amounts *room);
/* What the request lacks of them, as a phrase; or NULL. */
char *supply_shortage(const struct jobs *jobs, const struct request *request, bool now);
/* Call it as a waiting job has been given its shares. */
void supply_book(const struct jobs *jobs, struct job *job);

static inline bool request_draws_on_supply(const struct request *request)
{
    static const struct amounts nothing;

    return memcmp(&request->shared, &nothing, sizeof nothing) != 0;
}
