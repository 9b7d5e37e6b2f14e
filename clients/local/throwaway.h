/* pbs_local run: a cluster that lasts for one command. */
#pragma once

#include "clients/local/cluster.h"

/* As env(1) reports a failure of its own. */
#define EXIT_NO_CLUSTER 125

/* Returns the command's exit status. No process or file is left, even if the caller is killed. */
int run_in_throwaway_cluster(const struct shape *shape, char **command);
