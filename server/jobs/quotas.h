/* The limits that the server and each queue put on jobs together: how many of them, and how much of
 * a resource, everybody, one user or one group may have queued or running. */
#pragma once

#include "server/jobs/jobs.h"

/* Whether `count` jobs with these attributes may enter the queue: by its disallowed_types, and by
 * the quotas. A job that is not new is in the server's counts already. The error is PBSE_MAXQUED or
 * PBSE_MAXUSERQUED exactly when room will come free as other jobs end. */
bool quotas_admit(struct jobs *jobs, const struct queue *queue, const struct attrs *job,
                  const struct request *request, int64_t count, bool is_new, GError **error);
/* Whether the quotas have room for what a waiting job would ask for beyond what it does. */
bool quotas_allow_growth(const struct jobs *jobs, const struct job *job,
                         const struct request *request, GError **error);
/* Whether a script is within the server's jobscript_max_size. */
bool quotas_allow_script(const struct config *config, int64_t bytes, GError **error);

/* The quota that keeps one more job of the party from starting, as a phrase; or NULL. */
char *quotas_obstacle(const struct config *config, const struct queue *queue,
                      const struct party *party, const struct request *request);
/* A cap on all running jobs that the request exceeds by itself, likewise. */
char *quotas_cap_exceeded(const struct config *config, const struct queue *queue,
                          const struct request *request);
