/* pbs_local run: a cluster that lasts for one command. */
#pragma once

#include "clients/local/cluster.h"

/* Returns the command's exit status. No process or file is left, even if the caller is killed. */
int run_in_throwaway_cluster(const struct shape *shape, char **command);
