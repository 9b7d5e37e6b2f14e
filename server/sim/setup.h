/* The simulated cluster: a core with its nodes and settings, before any job comes. */
#pragma once

#include "server/sim/script.h"

struct setup {
    int64_t cpus;           /* of a machine that has nothing but CPUs; 0 for the site's own nodes */
    int64_t cpus_per_node;  /* 0 if it is all one node */
    const char *nodes_path; /* a nodes file, or NULL */
    struct script *config;  /* the site's settings */
    int64_t switch_us;
};

/* The policy's statements follow the site's. */
struct server *setup_server(const struct setup *setup, const char *policy, int64_t now_ms,
                            GError **error);
