/* A cell confines a job's processes on one node, and measures them.
 *
 * It has three back ends: cgroup v2, cgroup v1 and plain processes. Where a back end lacks a
 * controller, CPU affinity stands in for the cpuset, and the keeper samples what it cannot count.
 * A cell's cgroups follow from the run's settings, so a keeper can find those of one that died. */
#pragma once

#include <sys/types.h>

#include "lib/model/attrs.h"

/* The name of the back end, and for each hierarchy the cgroup under which cells are made. */
#define SETTING_CONFINEMENT "confinement"
#define SETTING_CGROUP "cgroup"
/* What the names of this mom's cells start with. */
#define SETTING_CELL_PREFIX "cell_prefix"

/* What the job may use. Zero and NULL are no limit. */
struct allotment {
    const char *cpus; /* as the kernel numbers them: 0-3,8 */
    const char *memory_nodes;
    int64_t quota_hundredths; /* of a CPU */
    int64_t memory_bytes;
    const GArray *denied_devices; /* character devices, as dev_t */
    bool takes_turns;             /* and so is to be frozen */
};

/* A figure is -1 where the back end does not count it. */
struct cell_usage {
    int64_t cpu_ms;
    int64_t memory_bytes;   /* the peak, or with an old kernel the present figure */
    int64_t resident_bytes; /* at present, without the file cache */
    int64_t oom_kills;
};

enum controller {
    CONTROLLER_FREEZER,
    CONTROLLER_MEMORY,
    CONTROLLER_CPUACCT,
    CONTROLLER_CPUSET,
    CONTROLLER_CPU,
    CONTROLLER_DEVICES,
    CONTROLLER_COUNT
};

struct cell {
    const struct backend *backend;
    char *folders[CONTROLLER_COUNT]; /* v2 has only the first */
    GArray *affinity;                /* the CPUs to keep to, if no cpuset does that */
    bool has_cpuset;
    bool guards_devices;
    int oom_alarm; /* readable when memory has run out; or -1 */
    int freezer;   /* its control file, if it takes turns and has one; or -1 */
};

/* Names a run's cell, and touches nothing. */
void cell_init(struct cell *cell, const struct attrs *settings, const char *run_name);
void cell_clear(struct cell *cell);

bool cell_make(struct cell *cell, const struct allotment *allotment, GError **error);
/* Like fork(2). The child must then call cell_enter(), before it gives up its rights. */
pid_t cell_fork(const struct cell *cell);
bool cell_enter(const struct cell *cell, GError **error);
/* Takes in a process that was started elsewhere. The error is PBSE_NOSUP without cgroups. */
bool cell_adopt(const struct cell *cell, pid_t pid, GError **error);
struct cell_usage cell_measure(const struct cell *cell);
static inline bool cell_can_freeze(const struct cell *cell)
{
    return cell->freezer >= 0;
}

/* A process that enters a frozen cell is frozen too. */
void cell_freeze(const struct cell *cell, bool frozen);
/* Its processes, as pid_t. Without cgroups it knows of none. */
GArray *cell_members(const struct cell *cell);
/* Sends each of those SIGKILL, in a way that no fork outruns. */
void cell_kill(const struct cell *cell);
/* Kills what is in it, and removes its cgroups if it has any. */
bool cell_remove(struct cell *cell, GError **error);
