/* How the room on all nodes together will change. It cannot tell that a job fits, but it rules out
 * most times without a look at any node. */
#pragma once

#include "server/sched/timetable.h"

struct profile {
    GPtrArray *steps; /* by time */
    int claim_count;
};

/* Whether there could be room for a job. */
struct inquiry {
    int64_t now;
    struct amounts free; /* now */
    struct amounts need;
    int64_t length_s;
};

void profile_init(struct profile *profile);
void profile_clear(struct profile *profile);

/* Makes a stay count, here and in its timetables; or no longer. It may change only in between. */
void profile_post(struct profile *profile, struct stay *stay);
void profile_lift(struct profile *profile, struct stay *stay);

/* Whether the job could start now, for all that the claims take. */
bool profile_allows_now(const struct profile *profile, const struct inquiry *inquiry);
/* The times after now at which a stay is expected to end, in order: at least those before a time.
 */
GArray *profile_ends(const struct profile *profile, int64_t now, int64_t before);
/* The running jobs' stays that end at the step with this index. Past the last, `time` is INT64_MAX.
 */
const GList *profile_endings(const struct profile *profile, guint index, int64_t *time);
/* Puts times after now in order, and keeps once each at which the job could start. */
void profile_sift(const struct profile *profile, const struct inquiry *inquiry, GArray *times);
