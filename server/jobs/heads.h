/* The scheduler's part in resource plans; see sharing.h. */
#pragma once

#include "server/jobs/placement.h"

/* Call it when something has been freed or changed, so that all consumers are tried again. */
void heads_reconsider(struct jobs *jobs);
/* Gives each plan the head that it should have, and says whether any has changed. */
bool heads_choose(struct jobs *jobs);
/* After a pass: a job that can start now though its plan's head cannot, and where; or NULL. */
struct job *heads_find_backfill(struct jobs *jobs, struct placement *placement);
