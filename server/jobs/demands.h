/* What a job asks for, against its queue's defaults and limits and against the cluster. */
#pragma once

#include "server/jobs/jobs.h"

/* Fills in the resources that the job does not name, from its queue and then from the server. */
void demands_add_defaults(const struct config *config, const struct queue *queue,
                          struct attrs *job);
/* Parses the job's Resource_List, and sets its nodect. */
struct request *demands_parse(struct attrs *job, GError **error);
/* resources_min and resources_max. */
bool demands_within_limits(const struct config *config, const struct queue *queue,
                           const struct attrs *job, const struct request *request, GError **error);
/* Whether the nodes could hold the request if all were up and idle. */
bool demands_feasible(const struct jobs *jobs, const struct request *request, GError **error);
