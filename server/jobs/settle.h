/* Acting on all that the latest events have made due or possible. */
#pragma once

#include "server/jobs/jobs.h"

void jobs_settle(struct jobs *jobs);
