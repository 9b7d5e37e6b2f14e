/* cgroup v2. A cell is one cgroup, with whichever controllers its parent hands down. */
#include <errno.h>
#include <inttypes.h>
#include <linux/sched.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/cgroups.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "mom/confine/backend.h"

#define HIERARCHY "unified"
#define BRANCH "capstan"

/* Set in a child that the kernel has started in its cgroup. */
static bool born_inside;

/* Turns on, for a cgroup's children, those of our controllers that it has and are still off. */
static void hand_down_controllers(const char *folder)
{
    static const char *const wanted[] = {"+cpuset", "+cpu", "+memory"};
    g_autofree char *text = cgroup_read(folder, "cgroup.subtree_control");
    g_auto(GStrv) on = text_words(text ?: "");

    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        if (!g_strv_contains((const char *const *)on, wanted[i] + 1))
            cgroup_write(folder, "cgroup.subtree_control", wanted[i]);
}

/* A cgroup with processes can hand nothing down, but for the host's top, which has no cgroup.type.
 * A container's top has one. */
static bool can_hand_down(const char *folder)
{
    g_autofree char *members = cgroup_read(folder, "cgroup.procs");

    return !control_exists(folder, "cgroup.type") || text_equal(members, "");
}

/* At each reload systemd turns off, at the top, the controllers that none of its units needs, and
 * running jobs would lose their limits. The kernel refuses that while a child hands them down. */
static char *make_branch(const char *top, GError **error)
{
    g_autofree char *branch = g_build_filename(top, BRANCH, NULL);

    if (mkdir(branch, 0755) < 0 && errno != EEXIST) {
        fail_errno(error, "cannot make the cgroup %s", branch);
        return NULL;
    }
    hand_down_controllers(branch);
    return g_steal_pointer(&branch);
}

/* Root may share its cgroup with others, as in a login session, and then works from the top. */
static bool probe(const char *delegated, struct attrs *settings, GError **error)
{
    g_autofree char *top = NULL;
    g_autofree char *own = cgroup_own(NULL, &top);
    const char *parent = delegated ?: top;

    if (!own)
        return fail(error, PBSE_NOSUP, "cgroup v2 is not mounted");
    if (!control_exists(parent, "cgroup.controllers"))
        return fail(error, PBSE_NOSUP, "%s is not a cgroup of v2", parent);
    if (access(parent, W_OK) < 0)
        return fail(error, PBSE_PERM, "no cgroup is delegated to it, and it cannot write in %s",
                    parent);
    if (can_hand_down(parent))
        hand_down_controllers(parent);

    g_autofree char *folder = delegated ? g_strdup(delegated) : make_branch(top, error);

    if (folder)
        attrs_set_member(settings, SETTING_CGROUP, HIERARCHY, folder);
    return folder != NULL;
}

static bool limit_cpus(struct cell *cell, const char *folder, const struct allotment *allotment,
                       GError **error)
{
    g_autofree char *quota = g_strdup_printf(
        "%" PRId64 " %d", allotment->quota_hundredths * QUOTA_PERIOD_US / 100, QUOTA_PERIOD_US);

    if (allotment->quota_hundredths && control_exists(folder, "cpu.max")
        && !control_set(folder, "cpu.max", quota, error))
        return false;
    cell->has_cpuset = allotment->cpus && control_exists(folder, "cpuset.cpus");
    return !cell->has_cpuset
        || (control_set(folder, "cpuset.cpus", allotment->cpus, error)
            && (!allotment->memory_nodes
                || control_set(folder, "cpuset.mems", allotment->memory_nodes, error)));
}

/* With oom.group the kernel kills the whole job, and the keeper hears of that as a parent. */
static bool limit_memory(const char *folder, int64_t bytes, GError **error)
{
    return !bytes || !control_exists(folder, "memory.max")
        || (control_set_number(folder, "memory.max", bytes, error)
            && control_set(folder, "memory.oom.group", "1", error)
            && (!control_exists(folder, "memory.swap.max")
                || control_set(folder, "memory.swap.max", "0", error)));
}

static bool make(struct cell *cell, const struct allotment *allotment, GError **error)
{
    const char *folder = cell->folders[0];
    const GArray *denied = allotment->denied_devices;

    if (mkdir(folder, 0755) < 0)
        return fail_errno(error, "cannot make the cgroup %s", folder);
    cell->guards_devices = geteuid() == 0;
    return limit_cpus(cell, folder, allotment, error)
        && limit_memory(folder, allotment->memory_bytes, error)
        && (!cell->guards_devices || !denied || !denied->len
            || device_filter_attach(folder, denied, error));
}

/* Starting in the cgroup spares the kernel a lock, for which a move waits milliseconds. The C
 * library has no call for it, and the keeper has no threads for it to mind. */
static pid_t fork_into(const struct cell *cell)
{
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, cell->folders[0]);
    struct clone_args arguments = {
        .flags = CLONE_INTO_CGROUP, .exit_signal = SIGCHLD, .cgroup = (uint64_t)folder};
    pid_t child = (pid_t)syscall(SYS_clone3, &arguments, sizeof arguments);

    born_inside = child == 0;
    return child < 0 ? fork() : child;
}

static bool enter(const struct cell *cell, GError **error)
{
    return born_inside || control_set(cell->folders[0], "cgroup.procs", "0", error);
}

/* memory.peak came with Linux 5.19. */
static void measure(const struct cell *cell, struct cell_usage *usage)
{
    const char *folder = cell->folders[0];
    int64_t cpu_us = control_figure(folder, "cpu.stat", "usage_usec ");

    usage->cpu_ms = cpu_us < 0 ? -1 : cpu_us / 1000;
    usage->memory_bytes = control_figure(folder, "memory.peak", "");
    if (usage->memory_bytes < 0)
        usage->memory_bytes = control_figure(folder, "memory.current", "");
    usage->resident_bytes = control_sum(folder, "memory.stat", "anon ", "shmem ");
    usage->oom_kills = control_figure(folder, "memory.events", "oom_kill ");
}

/* cgroup.kill came with Linux 5.14. */
static void kill_all(const struct cell *cell)
{
    if (cgroup_write(cell->folders[0], "cgroup.kill", "1"))
        return;
    cgroup_write(cell->folders[0], "cgroup.freeze", "1");
    kill_members(cell);
    cgroup_write(cell->folders[0], "cgroup.freeze", "0");
}

const struct backend cgroup2_backend = {
    .name = "cgroup-v2",
    .hierarchies = {HIERARCHY},
    .freezer = {"cgroup.freeze", "1", "0"},
    .probe = probe,
    .make = make,
    .fork = fork_into,
    .enter = enter,
    .measure = measure,
    .kill = kill_all,
};
