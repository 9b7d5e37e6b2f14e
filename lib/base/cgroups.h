/* Finding a process's own control groups, and writing their files. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The folder of the calling process's cgroup in the v1 hierarchy that has a controller, or with
 * NULL in the v2 hierarchy. NULL if that is not mounted. `top` may be NULL, and gets its mount. */
char *cgroup_own(const char *controller, char **top);
/* Writes one value. The cause of a failure is in errno. */
bool cgroup_write(const char *folder, const char *file, const char *value);
char *cgroup_read(const char *folder, const char *file);

/* In v2, a cgroup that has processes cannot give controllers to its children. So if the calling
 * process has a cgroup to itself, as when systemd delegates one, it moves into a child that is for
 * daemons. Returns the cgroup that it has left, now or earlier; else NULL. */
char *cgroup_step_aside(void);
/* Moves the calling process into that child of another cgroup. */
bool cgroup_join_daemons(const char *folder);
