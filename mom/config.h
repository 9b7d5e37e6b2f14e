/* mom_priv/config. */
#pragma once

#include "lib/model/attrs.h"

/* Zeroed, it is the configuration of a node that has no file. */
struct mom_config {
    char *server;
    GArray *cpuset;        /* the CPUs that the mom and its jobs keep to, or NULL */
    struct attrs reported; /* what to report instead of what the hardware says */
    struct attrs for_keepers;
};

/* A line that has no effect gets a warning; one that is malformed is an error. */
bool mom_config_read(const char *path, struct mom_config *config, GError **error);
void mom_config_clear(struct mom_config *config);

typedef struct mom_config MomConfig;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MomConfig, mom_config_clear)
