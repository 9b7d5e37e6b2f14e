/* cgroup v1, which is also what a hybrid host has its controllers on. A cell is a cgroup in each
 * hierarchy that it needs, under the mom's own, so that the mom's limits bind its jobs too. */
#include <errno.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/base/cgroups.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "mom/confine/backend.h"

static bool probe(const char *delegated, struct attrs *settings, GError **error)
{
    for (int i = 0; i < CONTROLLER_COUNT; i++) {
        const char *controller = cgroup1_backend.hierarchies[i];
        g_autofree char *own = cgroup_own(controller, NULL);

        if (own && access(own, W_OK) == 0)
            attrs_set_member(settings, SETTING_CGROUP, controller, own);
        else if (i == CONTROLLER_FREEZER)
            return own ? fail_errno(error, "cannot write in %s", own)
                       : fail(error, PBSE_NOSUP, "no cgroup v1 freezer is mounted");
    }
    return true;
}

static bool watch_for_oom(struct cell *cell, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "memory.oom_control", NULL);
    g_auto(Fd) control = open(path, O_RDONLY | O_CLOEXEC);

    cell->oom_alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    g_autofree char *request = g_strdup_printf("%d %d", cell->oom_alarm, control);

    return control_set(folder, "cgroup.event_control", request, error);
}

/* Without swap accounting, the job is at least kept from swapping to get round its limit. */
static bool limit_memory(struct cell *cell, const char *folder, const struct allotment *allotment,
                         GError **error)
{
    int64_t bytes = allotment->memory_bytes;

    return !bytes
        || (control_set_number(folder, "memory.limit_in_bytes", bytes, error)
            && (control_exists(folder, "memory.memsw.limit_in_bytes")
                    ? control_set_number(folder, "memory.memsw.limit_in_bytes", bytes, error)
                    : control_set(folder, "memory.swappiness", "0", error))
            && watch_for_oom(cell, folder, error));
}

/* A new cpuset is empty, and takes no process until it has both CPUs and memory. */
static bool limit_cpus(struct cell *cell, const char *folder, const struct allotment *allotment,
                       GError **error)
{
    g_autofree char *all = allotment->memory_nodes ? NULL : cgroup_read(folder, "../cpuset.mems");

    cell->has_cpuset = true;
    return control_set(folder, "cpuset.cpus", allotment->cpus, error)
        && control_set(folder, "cpuset.mems", allotment->memory_nodes ?: all ?: "0", error);
}

static bool limit_time(struct cell *cell, const char *folder, const struct allotment *allotment,
                       GError **error)
{
    return control_set_number(folder, "cpu.cfs_period_us", QUOTA_PERIOD_US, error)
        && control_set_number(folder, "cpu.cfs_quota_us",
                              allotment->quota_hundredths * QUOTA_PERIOD_US / 100, error);
}

static bool limit_devices(struct cell *cell, const char *folder, const struct allotment *allotment,
                          GError **error)
{
    for (guint i = 0; i < allotment->denied_devices->len; i++) {
        dev_t device = g_array_index(allotment->denied_devices, dev_t, i);
        g_autofree char *rule = g_strdup_printf("c %u:%u rwm", major(device), minor(device));

        if (!control_set(folder, "devices.deny", rule, error))
            return false;
    }
    return true;
}

/* When the host's first cgroup is frozen or its last is thawed, the kernel rewrites its own code,
 * which makes a switch several times slower. An empty one that stays frozen spares it that. */
static bool prime_freezer(struct cell *cell, const char *folder, const struct allotment *allotment,
                          GError **error)
{
    g_autofree char *anchor = g_build_filename(folder, "anchor", NULL);

    if (allotment->takes_turns && mkdir(anchor, 0755) == 0)
        cgroup_write(anchor, "freezer.state", "FROZEN");
    return true;
}

static bool has_use_for(enum controller controller, const struct allotment *allotment)
{
    return controller == CONTROLLER_CPUSET ? allotment->cpus != NULL
         : controller == CONTROLLER_CPU    ? allotment->quota_hundredths > 0
         : controller == CONTROLLER_DEVICES
             ? allotment->denied_devices && allotment->denied_devices->len
             : true;
}

/* Controllers may share a hierarchy, and then a folder. */
static bool make(struct cell *cell, const struct allotment *allotment, GError **error)
{
    static bool (*const limits[CONTROLLER_COUNT])(struct cell *, const char *,
                                                  const struct allotment *, GError **) = {
        [CONTROLLER_FREEZER] = prime_freezer, [CONTROLLER_MEMORY] = limit_memory,
        [CONTROLLER_CPUSET] = limit_cpus,     [CONTROLLER_CPU] = limit_time,
        [CONTROLLER_DEVICES] = limit_devices,
    };

    cell->guards_devices = cell->folders[CONTROLLER_DEVICES] != NULL;
    for (int i = 0; i < CONTROLLER_COUNT; i++) {
        if (!has_use_for(i, allotment))
            g_clear_pointer(&cell->folders[i], g_free);
        if (!cell->folders[i])
            continue;
        if (mkdir(cell->folders[i], 0755) < 0 && errno != EEXIST)
            return fail_errno(error, "cannot make the cgroup %s", cell->folders[i]);
        if (limits[i] && !limits[i](cell, cell->folders[i], allotment, error))
            return false;
    }
    return true;
}

/* A thread that moves itself spares the kernel a lock, for which cgroup.procs waits milliseconds.
 */
static bool enter(const struct cell *cell, GError **error)
{
    for (int i = 0; i < CONTROLLER_COUNT; i++)
        if (cell->folders[i] && !control_set(cell->folders[i], "tasks", "0", error))
            return false;
    return true;
}

static void measure(const struct cell *cell, struct cell_usage *usage)
{
    const char *memory = cell->folders[CONTROLLER_MEMORY];
    int64_t cpu_ns = control_figure(cell->folders[CONTROLLER_CPUACCT], "cpuacct.usage", "");

    usage->cpu_ms = cpu_ns < 0 ? -1 : cpu_ns / 1000000;
    usage->memory_bytes = control_figure(memory, "memory.max_usage_in_bytes", "");
    usage->resident_bytes = control_sum(memory, "memory.stat", "total_rss ", "total_shmem ");
    usage->oom_kills = control_figure(memory, "memory.oom_control", "oom_kill ");
}

/* A frozen process cannot fork, and dies as it thaws. */
static void kill_all(const struct cell *cell)
{
    cgroup_write(cell->folders[CONTROLLER_FREEZER], "freezer.state", "FROZEN");
    kill_members(cell);
    cgroup_write(cell->folders[CONTROLLER_FREEZER], "freezer.state", "THAWED");
}

const struct backend cgroup1_backend = {
    .name = "cgroup-v1",
    .hierarchies = {"freezer", "memory", "cpuacct", "cpuset", "cpu", "devices"},
    .freezer = {"freezer.state", "FROZEN", "THAWED"},
    .probe = probe,
    .make = make,
    .enter = enter,
    .measure = measure,
    .kill = kill_all,
};
