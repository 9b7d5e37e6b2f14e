/* Jobs by their numbers. A walk down the tree of a million jobs waits for memory forty times, and a
 * hash table of them would hold up the loop each time that it grows. Numbers are dense, so this is
 * a small table of pages. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct job;

GHashTable *directory_new(void);
/* NULL for a job removes the number. */
void directory_set(GHashTable *directory, uint64_t number, struct job *job);
/* NULL if there is none. */
struct job *directory_find(GHashTable *directory, uint64_t number);
