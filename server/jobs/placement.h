/* Where a waiting job would go at a given time: onto CPUs of its own, or if its queue is
 * time-shared, into the gang matrix. */
#pragma once

#include "server/jobs/jobs.h"
#include "server/jobs/limits.h"
#include "server/sched/prospects.h"
#include "server/sched/seating.h"

/* It has one or the other. */
struct placement {
    GArray *pieces; /* from the resolver */
    struct seating seating;
};

/* What a search has regard to, besides what the nodes have. */
enum regard {
    REGARD_AVOIDED = 1 << 0, /* nodes that have failed the job, unless it needs them */
    REGARD_RESERVATIONS = 1 << 1,
    REGARD_RUNNING = 1 << 2,
    REGARD_CLAIMS = 1 << 3, /* only with the last */
    REGARD_LIMITS = 1 << 4, /* on nodes */
    REGARD_ALL = (1 << 5) - 1,
};

struct wish {
    struct jobs *jobs;
    const struct job *job;
    struct demand demand;
    bool is_time_shared;
    int64_t start;
    unsigned regard;
    enum strictness strictness;
    bool preempts;               /* it has what running jobs yield, and is never time-shared */
    struct prospects *prospects; /* from wish_prospects(), to use for many later times; or NULL */
};

bool request_is_time_shared(const struct jobs *jobs, const struct job *job,
                            const struct request *request);
/* To start a queued job now, with regard to everything. */
struct wish wish_of(struct jobs *jobs, const struct job *job, enum strictness strictness);
/* FOR_EVER without a walltime. */
int64_t wish_length_s(const struct wish *wish);
/* The reservation that it must run in, or NULL. False if there is none of that name. */
bool wish_reservation(const struct wish *wish, struct reservation **reservation);
/* Whether the reservation keeps it off its nodes, for a period that it would run into. */
bool wish_is_barred(const struct wish *wish, struct reservation *reservation,
                    struct period *period);

/* NULL where they would say nothing: rows of the gang matrix and preemption make room otherwise. */
struct prospects *wish_prospects(const struct wish *wish);

/* `placement` may be NULL. One for a later time always has pieces. */
bool placement_find(const struct wish *wish, struct placement *placement);
/* Whether a request fits what is free, off the nodes that a waiting job could use. That may be
 * NULL. */
bool placement_fits_beside(const struct jobs *jobs, const struct request *request,
                           const struct job *rival);
/* The stay that the job would have there. It is not posted. */
struct stay *placement_stay(const struct wish *wish, const struct placement *placement);
/* What the request lacks now, as a phrase. */
char *placement_shortage(const struct wish *wish);

static inline bool placement_fits(struct wish wish, unsigned regard)
{
    wish.regard = regard;
    return placement_find(&wish, NULL);
}

void placement_clear(struct placement *placement);
typedef struct placement Placement;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placement, placement_clear)
