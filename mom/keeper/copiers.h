/* The programs that copy a job's files: cp, and scp or the site's $rcpcmd. They are run by argument
 * vector, and no path can be taken for an option. Call these as the user. */
#pragma once

#include "mom/job/job.h"

/* Makes `target` a copy of a file or a folder. A folder that is there already is added to. */
bool copy_locally(const struct job *job, const char *source, const char *target, GError **error);
bool copy_to_host(const struct job *job, const char *source, const char *host, const char *target,
                  GError **error);
/* In `source`, * and ? are wildcards. */
bool copy_from_host(const struct job *job, const char *host, const char *source, const char *target,
                    GError **error);

/* The path with a backslash before all that a shell or glob(3) would not take literally, but for
 * the characters in `wildcards`. */
char *path_escape(const char *path, const char *wildcards);
