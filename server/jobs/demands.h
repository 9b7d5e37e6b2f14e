/* What a job asks for, against its queue's defaults and limits and against the cluster. */
#pragma once

#include "server/jobs/jobs.h"

/* Fills in the resources that the job does not name, from its queue and then from the server; and
 * the nodes that the queue is tied to. */
void demands_add_defaults(const struct config *config, const struct queue *queue,
                          struct attrs *job);
/* Only the last. */
void demands_tie_to_nodes(const struct config *config, const struct queue *queue,
                          struct attrs *job);
/* Before the `given` attributes are set, removes the resources that they replace: a size of another
 * form, and the totals of an old select=. Refuses a total that the job's select= contradicts. */
bool demands_make_way(const struct attrs *given, struct attrs *job, GError **error);
/* Parses the job's Resource_List, and sets its nodect, the totals of its select=, and its slot if
 * it has none. `queue` may be NULL. */
struct request *demands_parse(const struct jobs *jobs, const struct queue *queue, struct attrs *job,
                              GError **error);
/* resources_min and resources_max. */
bool demands_within_limits(const struct config *config, const struct queue *queue,
                           const struct attrs *job, const struct request *request, GError **error);
/* Whether the nodes could hold the request if all were up and idle. */
bool demands_feasible(const struct jobs *jobs, const struct request *request, GError **error);
