/* From a cluster's folder to a cluster that takes jobs. */
#pragma once

#include "clients/local/cluster.h"

/* Starts the daemons that are not running, gives a new cluster its queue and settings, and returns
 * once its nodes are up. The cluster's variables must have been exported. */
bool cluster_bring_up(struct cluster *cluster, GError **error);
/* The number of jobs that are running, or 0 if the server does not say. */
guint cluster_running_jobs(void);
