/* What a mom does about confinement at its start. */
#pragma once

#include "mom/confine/cell.h"

#define CONFINEMENT_NAMES "auto,cgroup-v2,cgroup-v1,plain"

/* Adds the settings that cell_init() reads. `wanted` is one of CONFINEMENT_NAMES, and only "auto"
 * cannot fail. `delegated` is a v2 cgroup that is ours, or NULL. */
bool confinement_choose(const char *wanted, const char *delegated, const char *home,
                        struct attrs *settings, GError **error);
/* Removes this mom's empty cells whose runs are not in the table, as when its spool was lost. */
void confinement_sweep(const struct attrs *settings, GHashTable *runs);
