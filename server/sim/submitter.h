/* Submits a trace's job as its user would have, to the cluster that is simulated. */
#pragma once

#include "server/requests/server.h"
#include "server/sim/trace.h"

/* `only_cpus` says that the nodes are not the site's, so that only the job's CPUs are asked for. */
const struct job *submit_traced(struct server *server, const struct trace_job *traced,
                                bool only_cpus, GError **error);
