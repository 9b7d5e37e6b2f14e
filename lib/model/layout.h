/* Where a running job's CPUs are. A slot is one of them: a line of $PBS_NODEFILE, from 0. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct layout {
    GStrv names;
    unsigned node_count;
    unsigned *first_slots; /* of each node; and after them, the number of slots */
};

/* From exec_host: n1/0-1+n2/0. */
struct layout *layout_parse(const char *exec_host, GError **error);
void layout_free(struct layout *layout);

static inline unsigned layout_slot_count(const struct layout *layout)
{
    return layout->first_slots[layout->node_count];
}

static inline unsigned layout_slots_on(const struct layout *layout, unsigned node)
{
    return layout->first_slots[node + 1] - layout->first_slots[node];
}

/* The slot must be one of the job's. */
unsigned layout_node_of(const struct layout *layout, unsigned slot);
/* Finds a node by its name, or by the short or full form of it. */
bool layout_find(const struct layout *layout, const char *name, unsigned *node);

typedef struct layout Layout;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)
