/* Folders that administrators drop files into. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The absolute path of the folder that was given, else of the one that the environment variable
 * names, else of the one among the installed data. */
char *folder_choose(const char *given, const char *variable, const char *installed);
/* The names in a folder, sorted, without hidden files and the copies that editors, patch and
 * package managers leave. */
GStrv folder_names(const char *folder, GError **error);
/* Fails unless the path leads to a plain file that can be read. Opening a pipe could hang. */
bool file_is_readable(const char *path, GError **error);
