/* Jobs with a range of slots. One waits, backfills and claims as if it asked for the fewest, and
 * takes more only as it starts. */
#pragma once

#include "server/jobs/placement.h"

/* Replaces the placement of a job that can start now with the largest that its range, the nodes,
 * other jobs' claims and every limit allow. */
void pe_range_widen(const struct wish *wish, struct placement *placement);
