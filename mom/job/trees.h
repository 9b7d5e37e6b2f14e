/* A file, or a folder with all that it holds. Call these as the user. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Follows no link. Unlike remove_tree_at(), it opens up folders that were made read-only, as caches
 * often are. The cause of a failure is in errno. */
bool tree_remove(const char *path);
/* Writes it to its disk. The cause of a failure is in errno. */
bool tree_sync(const char *path);
/* When any part of it last changed. */
int64_t tree_last_change_ns(const char *path);
/* Whether `path` is `tree` or lies in it, by their text. */
bool tree_holds(const char *tree, const char *path);
