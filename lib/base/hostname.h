/* Host names, compared as text. Nothing here asks a name service. */
#pragma once

#include <stdbool.h>

/* Whether this can be the name of a node or a server, and so part of a job id and of a file name.
 */
bool hostname_is_valid(const char *name);
/* The name up to its first dot. */
char *hostname_short(const char *name);
/* Whether the names are the same, or one is the other's short form. */
bool hostname_equal(const char *a, const char *b);
/* Whether the name is this host's, or localhost. */
bool hostname_is_local(const char *name);
