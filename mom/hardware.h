/* What the node has, and which of it each run gets. */
#pragma once

#include "mom/gpus.h"

struct hardware {
    struct hwloc_topology *topology;
    GArray *cpus; /* the kernel's number for each of the node's, in the order of the topology */
    bool binds;
    struct gpus gpus;
    struct attrs fixed; /* in the names of the `status` attribute that pbsnodes shows */
};

/* Binds the mom, and so its jobs, to the configured CPUs. Then finds what does not change. */
bool hardware_survey(const struct mom_config *config, struct hardware *hardware, GError **error);
void hardware_clear(struct hardware *hardware);

/* What is fixed, with the memory and the load as they are now. */
struct attrs hardware_status(const struct hardware *hardware);
/* Adds the settings that give a run the CPUs and GPUs that its start order names by index. */
void hardware_allot(const struct hardware *hardware, const struct attrs *job,
                    struct attrs *settings);

typedef struct hardware Hardware;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hardware, hardware_clear)
