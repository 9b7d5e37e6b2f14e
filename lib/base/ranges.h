/* Sets of small indices, such as a job's CPUs on a node, and their text: "0-3,6". A set is a GArray
 * of guint in rising order. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define RANGES_MAX_INDEX 65535

GArray *ranges_new(void);
/* NULL if the text is malformed, not rising, or past RANGES_MAX_INDEX. "" is the empty set. */
GArray *ranges_parse(const char *text);
char *ranges_format(const GArray *indices);
bool ranges_overlap(const GArray *a, const GArray *b);

static inline guint ranges_at(const GArray *indices, guint position)
{
    return g_array_index(indices, guint, position);
}
