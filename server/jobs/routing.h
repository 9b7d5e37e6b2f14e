/* Routing queues. A job goes to the first of the destinations that takes it, through any number of
 * other routing queues. If one would take it but is full or closed, it waits; if none ever would,
 * it is refused or ended. Waiting jobs are in a waitlist of their own, so they too are tried by
 * cohort, and only after a change. */
#pragma once

#include "server/jobs/entry.h"

/* Takes an entrant that has entered a queue as far as it can go now. It fails if it could never
 * leave a routing queue. */
bool routing_forward(struct jobs *jobs, struct entrant *entrant, const struct asker *asker,
                     GError **error);
/* What sets a job apart from others of its party and its size, for the waitlist. */
char *routing_traits(const struct job *job);
/* When its routing queue gives up on it, or 0 for never. */
int64_t routing_deadline(const struct jobs *jobs, const struct job *job);
void routing_settle(struct jobs *jobs);
/* Why a queued job is still in a routing queue. */
char *routing_obstacle(const struct jobs *jobs, const struct job *job);
