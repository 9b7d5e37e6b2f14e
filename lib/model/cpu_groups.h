/* How a node's CPUs are grouped by what they share: sockets, NUMA nodes, caches and cores.
 *
 * A mom numbers its CPUs so that each group is a run of them. The text gives the levels from the
 * widest down, parted by /. A level lists its groups' sizes as COUNTxSIZE, joined by +. Two sockets
 * of 8 cores with 2 threads are 2x16/16x2. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Adds a level, given the size of each of its groups as guint. */
void cpu_groups_append(GString *text, const GArray *sizes);
/* Chooses `wanted` of the CPUs that are not busy, in as few and as small groups as it can, and
 * marks them busy. A level that does not come to `count` CPUs is passed over. `text` may be NULL.
 */
void cpu_groups_choose(const char *text, bool *busy, guint count, guint wanted);
