/* Who runs when. Tenants that are linked by rivalry form a circle, which rotates through the rows
 * that its members are in, and through no others. So a tenant without a rival always runs.
 *
 * In each row's slot a member of another row runs too, if no rival does. Where rivals both could,
 * they alternate from one round of the rows to the next. */
#pragma once

#include "server/sched/matrix.h"

/* Plans the circle of an active tenant, and returns its members in the order of their jobs. As far
 * as it can, the plan goes on from the members' turns: who runs at `from_us` finishes the slot,
 * unless the first row has waited for more than a round. */
GPtrArray *rotation_plan(struct tenant *tenant, int64_t slice_us, int64_t from_us);
