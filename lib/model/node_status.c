#include "lib/model/node_status.h"

/* A value may hold commas too. */
struct attrs node_status_items(const struct attrs *node)
{
    g_auto(GStrv) texts =
        g_regex_split_simple(",(?=\\w+=)", attrs_get(node, "status") ?: "", G_REGEX_RAW, 0);
    struct attrs items = {0};

    for (char **text = texts; *text; text++) {
        g_auto(GStrv) pair = g_strsplit(*text, "=", 2);

        if (*pair)
            attrs_set(&items, pair[0], pair[1]);
    }
    return items;
}
