#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/cgroups.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "mom/confine/backend.h"

#define REMOVAL_PATIENCE_US (10 * G_USEC_PER_SEC)

const struct backend plain_backend = {"plain"};

const struct backend *backend_named(const char *name)
{
    static const struct backend *const backends[] = {&cgroup2_backend, &cgroup1_backend,
                                                     &plain_backend};

    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        if (text_equal(backends[i]->name, name))
            return backends[i];
    return NULL;
}

bool control_set(const char *folder, const char *file, const char *value, GError **error)
{
    return cgroup_write(folder, file, value)
        || fail_errno(error, "cannot write '%s' to %s/%s", value, folder, file);
}

bool control_set_number(const char *folder, const char *file, int64_t value, GError **error)
{
    g_autofree char *text = g_strdup_printf("%" PRId64, value);

    return control_set(folder, file, text, error);
}

bool control_exists(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);

    return access(path, F_OK) == 0;
}

int64_t control_figure(const char *folder, const char *file, const char *heading)
{
    g_autofree char *text = folder ? cgroup_read(folder, file) : NULL;

    return text ? text_figure(text, heading) : -1;
}

int64_t control_sum(const char *folder, const char *file, const char *first, const char *second)
{
    g_autofree char *text = folder ? cgroup_read(folder, file) : NULL;

    return text ? text_figure(text, first) + text_figure(text, second) : -1;
}

void cell_init(struct cell *cell, const struct attrs *settings, const char *run_name)
{
    *cell = (struct cell){backend_named(attrs_get(settings, SETTING_CONFINEMENT)) ?: &plain_backend,
                          .oom_alarm = -1, .freezer = -1};
    for (int i = 0; i < CONTROLLER_COUNT && cell->backend->hierarchies[i]; i++) {
        const char *parent =
            attrs_get_member(settings, SETTING_CGROUP, cell->backend->hierarchies[i]);

        if (parent)
            cell->folders[i] =
                g_strconcat(parent, "/", attrs_get(settings, SETTING_CELL_PREFIX), run_name, NULL);
    }
}

void cell_clear(struct cell *cell)
{
    for (int i = 0; i < CONTROLLER_COUNT; i++)
        g_clear_pointer(&cell->folders[i], g_free);
    g_clear_pointer(&cell->affinity, g_array_unref);
    fd_close(fd_steal(&cell->oom_alarm));
    fd_close(fd_steal(&cell->freezer));
}

bool cell_make(struct cell *cell, const struct allotment *allotment, GError **error)
{
    if (cell->backend->make && !cell->backend->make(cell, allotment, error))
        return false;
    if (allotment->cpus && !cell->has_cpuset)
        cell->affinity = ranges_parse(allotment->cpus);
    if (allotment->takes_turns && cell->folders[0]) {
        g_autofree char *path =
            g_build_filename(cell->folders[0], cell->backend->freezer.file, NULL);

        cell->freezer = open(path, O_WRONLY | O_CLOEXEC);
    }
    return true;
}

/* A child that began in a frozen cgroup would keep all of the keeper's descriptors open there. */
pid_t cell_fork(const struct cell *cell)
{
    return cell->backend->fork && !cell_can_freeze(cell) ? cell->backend->fork(cell) : fork();
}

void cell_freeze(const struct cell *cell, bool frozen)
{
    const char *word = frozen ? cell->backend->freezer.frozen : cell->backend->freezer.thawed;

    if (pwrite(cell->freezer, word, strlen(word), 0) < 0)
        log_line("cannot %s %s: %s", frozen ? "freeze" : "thaw", cell->folders[0],
                 g_strerror(errno));
}

static bool keep_to(const GArray *cpus, pid_t pid, GError **error)
{
    size_t size = CPU_ALLOC_SIZE(ranges_at(cpus, cpus->len - 1) + 1);
    g_autofree cpu_set_t *set = g_malloc0(size);

    for (guint i = 0; i < cpus->len; i++)
        CPU_SET_S(ranges_at(cpus, i), size, set);
    return sched_setaffinity(pid, size, set) == 0
        || fail_errno(error, "cannot keep to the job's CPUs");
}

bool cell_enter(const struct cell *cell, GError **error)
{
    return (!cell->backend->enter || cell->backend->enter(cell, error))
        && (!cell->affinity || keep_to(cell->affinity, 0, error));
}

bool cell_adopt(const struct cell *cell, pid_t pid, GError **error)
{
    if (!cell->folders[0])
        return fail(error, PBSE_NOSUP, "a process can be adopted only where there are cgroups");
    for (int i = 0; i < CONTROLLER_COUNT; i++)
        if (cell->folders[i] && !control_set_number(cell->folders[i], "cgroup.procs", pid, error))
            return false;
    return !cell->affinity || keep_to(cell->affinity, pid, error);
}

struct cell_usage cell_measure(const struct cell *cell)
{
    struct cell_usage usage = {-1, -1, -1, -1};

    if (cell->backend->measure)
        cell->backend->measure(cell, &usage);
    return usage;
}

GArray *cell_members(const struct cell *cell)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autofree char *text = cell->folders[0] ? cgroup_read(cell->folders[0], "cgroup.procs") : NULL;
    g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);

    for (char **line = lines; *line; line++) {
        pid_t pid = (pid_t)g_ascii_strtoll(*line, NULL, 10);

        /* One in another pid namespace is listed as 0, which kill(2) would take for our group. */
        if (pid > 0)
            g_array_append_val(members, pid);
    }
    return members;
}

void kill_members(const struct cell *cell)
{
    g_autoptr(GArray) members = cell_members(cell);

    for (guint i = 0; i < members->len; i++)
        kill(g_array_index(members, pid_t, i), SIGKILL);
}

void cell_kill(const struct cell *cell)
{
    if (cell->backend->kill && cell->folders[0])
        cell->backend->kill(cell);
}

bool remove_cgroup(const char *folder)
{
    if (rmdir(folder) == 0 || errno == ENOENT || errno == ENOTDIR)
        return true;

    g_auto(Fd) opened = open_folder_at(AT_FDCWD, folder);
    g_auto(GStrv) names = list_folder(opened);

    for (char **name = names; name && *name; name++) {
        g_autofree char *child = g_build_filename(folder, *name, NULL);

        remove_cgroup(child);
    }
    return rmdir(folder) == 0;
}

/* The first goes first, because it is the one through which the rest are emptied. */
bool cell_remove(struct cell *cell, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + REMOVAL_PATIENCE_US;

    fd_close(fd_steal(&cell->oom_alarm));
    for (int i = 0; i < CONTROLLER_COUNT; i++) {
        for (gulong pause_us = 500; cell->folders[i] && !remove_cgroup(cell->folders[i]);
             pause_us = MIN(2 * pause_us, 100000)) {
            if (g_get_monotonic_time() > deadline)
                return fail_errno(error, "cannot remove the cgroup %s", cell->folders[i]);
            cell_kill(cell);
            g_usleep(pause_us);
        }
        g_clear_pointer(&cell->folders[i], g_free);
    }
    return true;
}
