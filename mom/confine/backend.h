/* What each kind of confinement provides. A function that is NULL has nothing to do. */
#pragma once

#include "mom/confine/cell.h"

#define QUOTA_PERIOD_US 100000

struct backend {
    const char *name;
    /* For each controller, the member of SETTING_CGROUP that names its parent cgroup. */
    const char *hierarchies[CONTROLLER_COUNT];
    struct {
        const char *file;
        const char *frozen;
        const char *thawed;
    } freezer;
    /* Adds those settings, or says why this host cannot use it. */
    bool (*probe)(const char *delegated, struct attrs *settings, GError **error);
    bool (*make)(struct cell *cell, const struct allotment *allotment, GError **error);
    pid_t (*fork)(const struct cell *cell);
    bool (*enter)(const struct cell *cell, GError **error);
    void (*measure)(const struct cell *cell, struct cell_usage *usage);
    void (*kill)(const struct cell *cell);
};

extern const struct backend cgroup2_backend;
extern const struct backend cgroup1_backend;
extern const struct backend plain_backend;

/* NULL if there is none of that name. */
const struct backend *backend_named(const char *name);

bool control_set(const char *folder, const char *file, const char *value, GError **error);
bool control_set_number(const char *folder, const char *file, int64_t value, GError **error);
bool control_exists(const char *folder, const char *file);
/* The number after `heading` in a file, which may be "". -1 if there is no such file. */
int64_t control_figure(const char *folder, const char *file, const char *heading);
/* The same for two headings together. */
int64_t control_sum(const char *folder, const char *file, const char *first, const char *second);
/* Sends SIGKILL to each of cell_members(). */
void kill_members(const struct cell *cell);
/* Removes an empty cgroup, with any that its job made under it. */
bool remove_cgroup(const char *folder);

/* Denies the devices to a v2 cgroup, which takes a BPF program and so root. */
bool device_filter_attach(const char *folder, const GArray *denied, GError **error);
