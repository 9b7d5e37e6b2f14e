/* Where a waiting job would go now: onto CPUs of its own, or if its queue is time-shared, into the
 * gang matrix. Either way it keeps off nodes that have failed it, and gives way to the other kind.
 */
#pragma once

#include "server/jobs/jobs.h"
#include "server/sched/seating.h"

/* It has one or the other. */
struct placement {
    GArray *pieces; /* from the resolver, on VIEW_FREE or a part of it */
    struct seating seating;
};

enum job_kind job_kind(const struct jobs *jobs, const struct job *job);

/* Looks for a place that is on none of the `shunned` nodes, which may be NULL. So may `placement`.
 */
bool placement_find(struct jobs *jobs, const struct request *request, enum job_kind kind,
                    GHashTable *shunned, struct placement *placement);
/* The same for a queued job, which keeps off the nodes that have failed it, unless it could never
 * run without them. */
bool placement_find_for(struct jobs *jobs, const struct job *job, GHashTable *shunned,
                        struct placement *placement);
/* What the request lacks now, as a phrase. */
char *placement_shortage(struct jobs *jobs, const struct request *request, enum job_kind kind);

void placement_clear(struct placement *placement);
typedef struct placement Placement;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placement, placement_clear)
