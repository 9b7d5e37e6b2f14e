/* Finding a job its place in the gang matrix, in the manner of SCore:
 *
 * 1. a buddy block that is free in a row, the least loaded and then the lowest;
 * 2. else any free CPUs of a row, the lowest row first;
 * 3. else a new row, and there the least loaded block.
 *
 * Each only narrows down the hosts. The resolver says whether the request fits on them, and how.
 * An exclusive job is seated on all the CPUs of its sites, so it has them to itself in its turns.
 */
#pragma once

#include "server/sched/matrix.h"
#include "server/sched/resolver.h"

struct seating_rules {
    enum match_policy policy;
    guint row_limit;
    /* What the last of those rows has of each site, and what the others have; or NULL for all. */
    const struct lens *top_row;
    const struct lens *lower_rows;
};

/* What a job would take of one site. */
struct booking {
    struct site *site;
    struct amounts amounts;
    GArray *cpus;
    struct terms terms;
};

struct seating {
    guint row;
    GArray *bookings; /* in the order of the request's chunks */
};

/* Changes no seat. `seating` may be NULL. */
bool seating_find(struct matrix *matrix, const struct request *request,
                  const struct seating_rules *rules, struct seating *seating);
/* Every site as a new row would find it, for saying what a job lacks. */
struct pool *seating_new_row_pool(struct matrix *matrix);

void seating_clear(struct seating *seating);
typedef struct seating Seating;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Seating, seating_clear)
