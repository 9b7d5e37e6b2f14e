/* The node's GPUs. NVML is loaded when the mom starts, if the host has it. */
#pragma once

#include "mom/config.h"

struct gpu {
    char *name;   /* for CUDA_VISIBLE_DEVICES */
    char *device; /* its file, or NULL */
};

struct gpus {
    GArray *all; /* struct gpu: the host's */
    guint first; /* the node's GPU 0, on a host that several nodes share */
    guint reported;
};

/* Those of $gpu_devices, else those that NVML finds. */
void gpus_find(const struct mom_config *config, struct gpus *gpus);
void gpus_clear(struct gpus *gpus);

/* Adds the settings that give a run the node's GPUs with these indices, and no others. */
void gpus_allot(const struct gpus *gpus, const GArray *indices, struct attrs *settings);
