/* What there is to check: the nodes, and each package that has a job script. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The package whose script runs a task on every node. */
#define NODES_PKG "shell"

struct check {
    char *pkg;
    char *label;
    char *script; /* a path; NULL if none suits the resource manager */
};

/* The folder's checks, as struct check, for a component's jobscript, which may be NULL. The first
 * is that of the nodes, whose script is the installed one unless the folder has its own. If any
 * packages are `wanted`, the others are left out. */
GPtrArray *checks_find(const char *folder, const char *jobscript, char *const *wanted,
                       GError **error);
