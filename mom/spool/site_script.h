/* What the mom and the keeper both know of a site's hooks and health check. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/attrs.h"

enum hook_moment {
    HOOKS_BEFORE_AS_ROOT,
    HOOKS_BEFORE_AS_USER,
    HOOKS_BEFORE_CANCEL,
    HOOKS_AFTER_AS_USER,
    HOOKS_AFTER_AS_ROOT
};

struct hook {
    enum hook_moment moment;
    bool on_first_node;
    const char *name;
    const char *attribute; /* that has its path, if it is the job's own */
};

/* In the order in which they run. It ends with one that has no name. */
extern const struct hook known_hooks[];

/* The path of one of the site's in their folder, or NULL if there is none. A link that leads
 * nowhere is a hook that fails. */
char *site_hook_path(const struct attrs *settings, const struct hook *hook);
/* Whether it is an executable file that only root, or the mom's own user, can change. */
bool site_script_is_safe(const char *path, GError **error);
/* Their PATH: the site's, less any folder that is not absolute; or else the default. */
char *site_script_search_path(const struct attrs *settings);
/* Of the output that a health check left in a file, the first line that starts with ERROR, made
 * fit for a node's status; or NULL. */
char *health_complaint(int output);
