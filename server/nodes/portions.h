/* Parts of CPUs. A node's fractions are summed over the node, so one may lie on several CPUs, and
 * so may a whole CPU that is made of what others have left. A share that does is bound to all of
 * them, and held to its amount by a quota. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct portion {
    guint cpu;
    int64_t amount;
};

/* Takes an amount from CPUs with so much room each, and returns the portions in the order of their
 * CPUs. It fills those that are in use before it breaks into a free one, and uses as few as it can.
 * `groups` is as in lib/model/cpu_groups.h. */
GArray *portions_choose(const char *groups, int64_t *room, guint count, int64_t amount);
/* Their CPUs, as in lib/base/ranges.h. */
GArray *portions_cpus(const GArray *portions);

/* CPU:AMOUNT,CPU:AMOUNT; and back, or NULL. */
char *portions_format(const GArray *portions);
GArray *portions_parse(const char *text);

static inline struct portion portion_at(const GArray *portions, guint index)
{
    return g_array_index(portions, struct portion, index);
}
