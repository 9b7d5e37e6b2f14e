/* Clients that are waiting for jobs to complete. */
#pragma once

#include "server/jobs/jobs.h"

struct watchers *watchers_new(void);
void watchers_free(struct watchers *watchers);
/* Answers those that wait for the job. The context is the struct server. */
void watchers_notify(void *context, const struct job *job);
void watchers_forget(struct watchers *watchers, peer_id peer);
