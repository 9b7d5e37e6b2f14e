/* The state of the spool as a whole: whose it is, whether it is still there, and its room. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Call it before the spool is read. It refuses one that has the runs of a node with another name.
 * One that has been emptied, or passes to another name, loses its id and so looks like a new one.
 */
bool spool_claim(const char *path, const char *node, GError **error);

/* Whether an open folder has been removed, or its path now leads to another. */
bool spool_folder_is_gone(int folder, const char *path);
/* Whether a job can write no more there. */
bool spool_is_full(int folder);
/* Why no more runs should be put there; or NULL. */
const char *spool_trouble(int spool, const char *path);
