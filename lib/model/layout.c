#include "lib/model/layout.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"

struct layout *layout_parse(const char *exec_host, GError **error)
{
    g_autoptr(Layout) layout = g_new0(struct layout, 1);

    layout->names = g_strsplit(exec_host, "+", -1);
    layout->node_count = g_strv_length(layout->names);
    layout->first_slots = g_new0(unsigned, layout->node_count + 1);
    for (unsigned i = 0; i < layout->node_count; i++) {
        char *slash = strchr(layout->names[i], '/');
        g_autoptr(GArray) cpus = slash ? ranges_parse(slash + 1) : NULL;

        if (!cpus || !cpus->len)
            break;
        *slash = '\0';
        layout->first_slots[i + 1] = layout->first_slots[i] + cpus->len;
    }
    if (layout_slot_count(layout))
        return g_steal_pointer(&layout);
    fail(error, PBSE_PROTOCOL, "the exec_host '%.200s' is malformed", exec_host);
    return NULL;
}

void layout_free(struct layout *layout)
{
    g_strfreev(layout->names);
    g_free(layout->first_slots);
    g_free(layout);
}

unsigned layout_node_of(const struct layout *layout, unsigned slot)
{
    unsigned low = 0;

    for (unsigned high = layout->node_count; high - low > 1;) {
        unsigned middle = (low + high) / 2;

        *(layout->first_slots[middle] <= slot ? &low : &high) = middle;
    }
    return low;
}

bool layout_find(const struct layout *layout, const char *name, unsigned *node)
{
    for (*node = 0; *node < layout->node_count; ++*node)
        if (text_equal(layout->names[*node], name))
            return true;
    for (*node = 0; *node < layout->node_count; ++*node)
        if (hostname_equal(layout->names[*node], name))
            return true;
    return false;
}
