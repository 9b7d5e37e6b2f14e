/* Bringing jobs into line with a change of the settings. Each of these goes through all jobs, so it
 * is for the rare changes that call for it. */
#pragma once

#include "server/jobs/jobs.h"

/* A queue's type or resource plan, or the groups of either, have changed. */
void jobs_review_plans(struct jobs *jobs);
/* One of the site's resources is counted from now on. Returns how many running jobs have asked for
 * it, and stay uncounted. */
guint jobs_review_resource(struct jobs *jobs, const char *name);
