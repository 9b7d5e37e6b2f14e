/* What the mom and the keeper both know of a site's hooks and health check. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether it is an executable file that only root, or the mom's own user, can change. */
bool site_script_is_safe(const char *path, GError **error);
/* Of the output that a health check left in a file, the first line that starts with ERROR, made
 * fit for a node's status; or NULL. */
char *health_complaint(int output);
