/* The daemons of a local cluster. Each is found by its lock file, never by its name. */
#pragma once

#include <sys/types.h>

#include "clients/local/cluster.h"

struct member {
    char *label;
    char *lock;
    GStrv argv;
    int wave; /* those of one wave start together, after those of the one before */
};

/* A GArray of struct member, in the order of starting. */
GArray *cluster_members(const struct cluster *cluster);
/* Starts those that are not running. The cluster's variables must have been exported. */
bool members_start(const GArray *members, GError **error);
/* Returns once they have all gone. */
bool members_stop(const GArray *members, GError **error);
