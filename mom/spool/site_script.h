/* What the mom and the keeper both know of a site's hooks and health check. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/attrs.h"

/* Whether it is an executable file that only root, or the mom's own user, can change. */
bool site_script_is_safe(const char *path, GError **error);
/* Their PATH: the site's, less any folder that is not absolute; or else the default. */
char *site_script_search_path(const struct attrs *settings);
/* Of the output that a health check left in a file, the first line that starts with ERROR, made
 * fit for a node's status; or NULL. */
char *health_complaint(int output);
