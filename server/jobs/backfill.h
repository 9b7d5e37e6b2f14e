/* Finding jobs a time and a place that delays no claim. A job's own claim must have been lifted. */
#pragma once

#include "server/jobs/placement.h"

/* A place to start now. Claims may move to other nodes to make way, but keep their times. */
bool backfill_find(const struct wish *wish, struct placement *placement);
/* The earliest stay that it can have after now and before a time; or NULL. It is not posted. */
struct stay *backfill_earliest(const struct wish *wish, int64_t before);
/* Whether a claim that was made for the job can still be kept. */
bool backfill_claim_holds(const struct wish *wish, const struct stay *claim);
