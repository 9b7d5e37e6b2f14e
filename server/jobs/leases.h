/* Requeueing from a silent node, under the server's down_requeue_time.
 *
 * A rerunnable job's run gets that time as its lease when it starts, and keeps it. Each of its
 * keepers freezes its part once the lease has passed since the node sent a report that was
 * answered. The server counts from when it last got one, which is later, and adds a margin. So a
 * job never runs in two places. */
#pragma once

#include "server/jobs/jobs.h"

/* For a job that is about to start. */
void lease_grant(const struct jobs *jobs, struct job *job);
/* For a running one: from now on, a node that stays silent loses its part of the run. */
void lease_watch(struct jobs *jobs, struct job *job);
void lease_end(struct job *job);
