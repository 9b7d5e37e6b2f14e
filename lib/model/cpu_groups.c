#include "lib/model/cpu_groups.h"

#include "lib/base/ranges.h"
#include "lib/base/units.h"

#define MOST_LEVELS 8

struct group {
    guint start;
    guint end;
};

void cpu_groups_append(GString *text, const GArray *sizes)
{
    for (guint start = 0, end = 0; start < sizes->len; start = end) {
        while (end < sizes->len && ranges_at(sizes, end) == ranges_at(sizes, start))
            end++;
        g_string_append_printf(text, "%s%ux%u",
                               start       ? "+"
                               : text->len ? "/"
                                           : "",
                               end - start, ranges_at(sizes, start));
    }
}

/* For each CPU, the end of its group; or NULL. */
static guint *parse_level(const char *text, guint count)
{
    g_auto(GStrv) runs = g_strsplit(text, "+", -1);
    g_autofree guint *ends = g_new0(guint, count + 1);
    guint cpu = 0;

    for (char **run = runs; *run; run++) {
        g_auto(GStrv) pair = g_strsplit(*run, "x", 2);
        int64_t groups;
        int64_t size;

        if (!pair[0] || !pair[1] || !parse_integer(pair[0], 1, count, &groups)
            || !parse_integer(pair[1], 1, count, &size) || groups * size > count - cpu)
            return NULL;
        for (guint first = cpu; cpu < first + groups * size; cpu++)
            ends[cpu] = cpu + (guint)(size - (cpu - first) % size);
    }
    return cpu == count ? g_steal_pointer(&ends) : NULL;
}

static guint count_free(const bool *busy, struct group group)
{
    guint free = 0;

    for (guint cpu = group.start; cpu < group.end; cpu++)
        free += !busy[cpu];
    return free;
}

/* The fullest part that holds what is wanted, which keeps others whole; else the emptiest. */
static struct group best_part(const guint *ends, const bool *busy, struct group whole, guint wanted)
{
    struct group best = {0};
    guint best_free = 0;

    for (guint start = whole.start; start < whole.end; start = ends[start]) {
        struct group part = {start, MIN(ends[start], whole.end)};
        guint free = count_free(busy, part);

        if (best_free < wanted ? free > best_free : free >= wanted && free < best_free) {
            best = part;
            best_free = free;
        }
    }
    return best;
}

static guint take_lowest(bool *busy, struct group group, guint wanted)
{
    guint taken = 0;

    for (guint cpu = group.start; cpu < group.end && taken < wanted; cpu++) {
        taken += !busy[cpu];
        busy[cpu] = true;
    }
    return taken;
}

static void choose(guint *const *levels, bool *busy, struct group whole, guint wanted)
{
    for (; *levels && wanted; levels++) {
        struct group part = best_part(*levels, busy, whole, wanted);

        while (part.end && count_free(busy, part) < wanted) {
            wanted -= take_lowest(busy, part, wanted);
            part = best_part(*levels, busy, whole, wanted);
        }
        whole = part;
    }
    take_lowest(busy, whole, wanted);
}

void cpu_groups_choose(const char *text, bool *busy, guint count, guint wanted)
{
    g_auto(GStrv) texts = g_strsplit(text ?: "", "/", MOST_LEVELS);
    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func(g_free);

    for (char **level = texts; *level; level++) {
        guint *ends = parse_level(*level, count);

        if (ends)
            g_ptr_array_add(levels, ends);
    }
    g_ptr_array_add(levels, NULL);
    choose((guint *const *)levels->pdata, busy, (struct group){0, count}, wanted);
}
