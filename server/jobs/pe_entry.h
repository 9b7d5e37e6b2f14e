/* Admitting a job to a parallel environment. */
#pragma once

#include "server/jobs/jobs.h"

/* For a job that names no queue: the default one, or if that does not take its environment, the
 * first open one that does. */
const struct queue *pe_choose_queue(const struct config *config, const struct queue *usual,
                                    const struct attrs *job);
/* Gives a job with pe= the name and the rule of an environment that the queue takes. */
bool pe_bind(const struct jobs *jobs, const struct queue *queue, struct attrs *job, GError **error);
/* demands_feasible(), and whether its environment could ever start it. As in Grid Engine, a job of
 * that dialect is let in to wait, with a warning, unless it asks to be verified. */
bool pe_feasible(const struct jobs *jobs, const struct attrs *job, const struct request *request,
                 GPtrArray *warnings, GError **error);

/* Sets or releases the batch hold of require_pe, for a job that is new or has changed its pe=. */
void pe_review_hold(const struct config *config, struct attrs *job, struct attrs *notes);
