/* The files of default options: pbs_request, and Grid Engine's sge_request. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Gets a line that is neither empty nor a comment, and where it is, as in "Line 2 of FILE". */
typedef bool line_taker(void *context, const char *line, const char *place, GError **error);

/* The paths of those that exist, from the lowest precedence up: NAME in the PBS home, `also` unless
 * it is NULL, ~/.NAME and ./.NAME. */
GStrv request_files(const char *name, const char *also);
/* An error's hint says which line it is of. */
bool request_file_read(const char *path, line_taker *take, void *context, GError **error);
