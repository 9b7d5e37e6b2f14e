/* The paths that a user names for a job's output and staged files. Nothing here touches a file. */
#pragma once

#include "mom/job/job.h"

/* Replaces $NAME and ${NAME}, where the job has such a variable and it is not empty. A path that is
 * not absolute is left relative to the home directory, without its ~/. */
char *user_path_expand(const struct job *job, const char *path);
/* An expanded path of this host, made absolute. */
char *user_path_absolute(const struct job *job, const char *path);
/* The path here for an expanded path on a host: if that is this one, NULL, or under $usecp. Else
 * NULL. */
char *user_path_here(const struct job *job, const char *host, const char *path);
