#include "lib/base/cgroups.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/text.h"

#define DAEMONS "capstan-daemons"

static GStrv lines_of(const char *path)
{
    g_autofree char *text = read_text_at(AT_FDCWD, path);

    return g_strsplit(text ?: "", "\n", -1);
}

/* A line is ID:CONTROLLERS:PATH. */
static char *own_path(const char *controller)
{
    g_auto(GStrv) lines = lines_of("/proc/self/cgroup");

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);

        if (g_strv_length(fields) == 3
            && (controller ? list_contains(fields[1], controller) : !*fields[1]))
            return g_strdup(fields[2]);
    }
    return NULL;
}

/* A line is ID PARENT DEVICE ROOT MOUNT-POINT ... - TYPE SOURCE OPTIONS. In a container ROOT may
 * be a cgroup below the top. */
static char *place_in_mount(const char *line, const char *controller, const char *path, char **top)
{
    const char *rest = strstr(line, " - cgroup");

    if (!rest)
        return NULL;

    g_auto(GStrv) mount = text_words(line);
    g_auto(GStrv) system = text_words(rest);
    size_t length = text_equal(mount[3], "/") ? 0 : strlen(mount[3]);

    if (g_strv_length(system) < 4
        || !(controller ? list_contains(system[3], controller) : text_equal(system[1], "cgroup2"))
        || strncmp(path, mount[3], length) != 0 || !strchr("/", path[length]))
        return NULL;

    g_autofree char *mount_point = g_strcompress(mount[4]);
    g_autofree char *folder = g_build_filename(mount_point, path + length, NULL);

    if (top)
        *top = g_steal_pointer(&mount_point);
    return g_canonicalize_filename(folder, NULL);
}

char *cgroup_own(const char *controller, char **top)
{
    g_autofree char *path = own_path(controller);
    g_auto(GStrv) mounts = lines_of("/proc/self/mountinfo");
    char *folder = NULL;

    for (char **line = mounts; path && !strstr(path, "/..") && *line && !folder; line++)
        folder = place_in_mount(*line, controller, path, top);
    return folder;
}

bool cgroup_write(const char *folder, const char *file, const char *value)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_auto(Fd) control = open(path, O_WRONLY | O_CLOEXEC);

    return control >= 0 && write_all(control, value, strlen(value));
}

char *cgroup_read(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    char *text = read_text_at(AT_FDCWD, path);

    return text ? g_strchomp(text) : NULL;
}

bool cgroup_join_daemons(const char *folder)
{
    g_autofree char *child = g_build_filename(folder, DAEMONS, NULL);

    return (mkdir(child, 0755) == 0 || errno == EEXIST) && cgroup_write(child, "cgroup.procs", "0");
}

char *cgroup_step_aside(void)
{
    g_autofree char *own = cgroup_own(NULL, NULL);

    if (!own)
        return NULL;
    if (g_str_has_suffix(own, "/" DAEMONS))
        return g_path_get_dirname(own);

    g_autofree char *members = cgroup_read(own, "cgroup.procs");
    g_autofree char *controllers = cgroup_read(own, "cgroup.controllers");
    g_autofree char *self = g_strdup_printf("%d", getpid());

    return text_equal(members, self) && controllers && *controllers && cgroup_join_daemons(own)
             ? g_steal_pointer(&own)
             : NULL;
}
