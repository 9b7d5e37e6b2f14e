#include "lib/base/ranges.h"

#include <string.h>

#include "lib/base/units.h"

GArray *ranges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint));
}

GArray *ranges_parse(const char *text)
{
    g_autoptr(GArray) indices = ranges_new();
    g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
    int64_t last = -1;

    for (char **range = ranges; *range; range++) {
        char *dash = strchr(*range, '-');
        int64_t first;

        if (dash)
            *dash = '\0';
        if (!parse_integer(*range, last + 1, RANGES_MAX_INDEX + 1, &first)
            || !parse_integer(dash ? dash + 1 : *range, 0, RANGES_MAX_INDEX, &last) || last < first)
            return NULL;
        for (guint index = (guint)first; index <= last; index++)
            g_array_append_val(indices, index);
    }
    return g_steal_pointer(&indices);
}

char *ranges_format(const GArray *indices)
{
    GString *text = g_string_new(NULL);

    for (guint first = 0, last = 0; first < indices->len; first = ++last) {
        while (last + 1 < indices->len
               && ranges_at(indices, last + 1) == ranges_at(indices, last) + 1)
            last++;
        g_string_append_printf(text, "%s%u", first ? "," : "", ranges_at(indices, first));
        if (last > first)
            g_string_append_printf(text, "-%u", ranges_at(indices, last));
    }
    return g_string_free(text, FALSE);
}

bool ranges_overlap(const GArray *a, const GArray *b)
{
    for (guint i = 0, j = 0; i < a->len && j < b->len;
         ranges_at(a, i) < ranges_at(b, j) ? i++ : j++)
        if (ranges_at(a, i) == ranges_at(b, j))
            return true;
    return false;
}
