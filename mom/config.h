/* mom_priv/config, and pbs_environment. */
#pragma once

#include "lib/model/attrs.h"
#include "mom/spool/settings.h"
#include "mom/warnings.h"

/* Settings that only the mom reads. They too have the names of their keys. */
#define SETTING_BIND_CPUS "bind_cpus"
#define SETTING_CHECK_AT_END "check_at_end"
#define SETTING_CHECK_INTERVAL "node_check_interval"
#define SETTING_DOWN_ON_ERROR "down_on_error"
#define SETTING_FIRST_GPU "first_gpu"
#define SETTING_IDEAL_LOAD "ideal_load"
#define SETTING_MAX_LOAD "max_load"
#define SETTING_STATUS_TIME "status_update_time"

/* With only its warnings, it is the configuration of a node that has no file. */
struct mom_config {
    Warnings *warnings; /* borrowed */
    char *server;
    GArray *cpuset; /* the CPUs that the mom and its jobs keep to, or NULL */
    GStrv gpu_devices;
    struct attrs reported; /* what to report instead of what the hardware says */
    struct attrs settings;
};

/* A line that has no effect gets a warning; one that is malformed is an error. */
bool mom_config_read(const char *path, struct mom_config *config, GError **error);
/* Lines of NAME=VALUE, or NAME for the mom's own value. */
bool mom_config_read_environment(const char *path, struct mom_config *config, GError **error);
void mom_config_clear(struct mom_config *config);

typedef struct mom_config MomConfig;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MomConfig, mom_config_clear)
