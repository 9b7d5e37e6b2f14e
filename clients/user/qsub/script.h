/* A job's script, and the directives in it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Reads a file, or with NULL standard input. A byte-order mark and the line ends of other systems
 * are mended. */
GString *script_read(const char *path, GError **error);

/* Calls `take` with the words of each directive before the first command. A directive that comes
 * later has no effect, and gets a warning. */
bool script_scan_directives(const GString *script, const char *prefix,
                            bool (*take)(void *context, char **words, GError **error),
                            void *context, GError **error);
