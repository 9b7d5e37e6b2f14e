#include "lib/model/indices.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/units.h"
#include "lib/model/fault.h"

/* So that a set's text fits in a value. */
#define MOST_STRIDES 7000

/* `last` is one of its indices. */
struct stride {
    int64_t first;
    int64_t last;
    int64_t step;
};

static GArray *new_set(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct stride));
}

static struct stride stride_at(const GArray *set, guint position)
{
    return g_array_index(set, struct stride, position);
}

static int64_t length_of(struct stride stride)
{
    return (stride.last - stride.first) / stride.step + 1;
}

/* `bound` need not be one of its indices. An empty stride is left out. */
static void add_stride(GArray *set, int64_t first, int64_t bound, int64_t step)
{
    struct stride stride = {first, bound - (bound - first) % step, step};

    if (stride.first == stride.last)
        stride.step = 1;
    if (first <= bound)
        g_array_append_val(set, stride);
}

/* A list that was spelt out, as by seq, becomes one stride. */
static bool extend_last_stride(GArray *set, int64_t index)
{
    struct stride *last = set->len ? &g_array_index(set, struct stride, set->len - 1) : NULL;

    if (!last || index <= last->last
        || (last->first < last->last && index != last->last + last->step))
        return false;
    last->step = index - last->last;
    last->last = index;
    return true;
}

GArray *indices_of_one(int64_t index)
{
    GArray *set = new_set();

    add_stride(set, index, index, 1);
    return set;
}

/* Also finds `times` such that a * times leaves that divisor when divided by b. */
static int64_t greatest_divisor(int64_t a, int64_t b, int64_t *times)
{
    int64_t next_times = 0;

    for (*times = 1; b;) {
        int64_t rest = a % b;
        int64_t rest_times = *times - a / b * next_times;

        a = b;
        *times = next_times;
        b = rest;
        next_times = rest_times;
    }
    return a;
}

static int64_t modulo(int64_t number, int64_t base)
{
    return (number % base + base) % base;
}

/* By the Chinese remainder theorem. */
static bool find_common(struct stride a, struct stride b, struct stride *common)
{
    int64_t low = MAX(a.first, b.first);
    int64_t high = MIN(a.last, b.last);
    int64_t times;
    int64_t divisor = low <= high ? greatest_divisor(a.step, b.step, &times) : 0;

    if (!divisor || (b.first - a.first) % divisor)
        return false;

    int64_t step = a.step / divisor * b.step;
    int64_t meeting =
        a.first + a.step * modulo((b.first - a.first) / divisor * times, b.step / divisor);
    int64_t first = low + modulo(meeting - low, step);

    *common = (struct stride){first, high - (high - first) % step, step};
    return first <= high;
}

/* Between the indices of `part` lie gaps, which are written one by one or as strides across them,
 * whichever takes fewer. */
static void add_difference(GArray *set, struct stride whole, struct stride part)
{
    add_stride(set, whole.first, part.first - 1, whole.step);
    if (length_of(part) <= part.step / whole.step)
        for (int64_t at = part.first; at < part.last; at += part.step)
            add_stride(set, at + whole.step, at + part.step - 1, whole.step);
    else
        for (int64_t offset = whole.step; offset < part.step; offset += whole.step)
            add_stride(set, part.first + offset, part.last, part.step);
    add_stride(set, part.last + whole.step, whole.last, whole.step);
}

static bool remove_stride(GArray *set, struct stride unwanted)
{
    struct stride common;

    for (guint i = set->len; i-- > 0 && set->len <= MOST_STRIDES;) {
        struct stride whole = stride_at(set, i);

        if (find_common(whole, unwanted, &common))
            add_difference(g_array_remove_index(set, i), whole, common);
    }
    return set->len <= MOST_STRIDES;
}

static int compare_strides(const void *a, const void *b)
{
    int64_t x = ((const struct stride *)a)->first;
    int64_t y = ((const struct stride *)b)->first;

    return (x > y) - (x < y);
}

static GArray *sorted(GArray *set)
{
    g_array_sort(set, compare_strides);
    return set;
}

GArray *indices_without(const GArray *set, const GArray *unwanted)
{
    g_autoptr(GArray) rest = g_array_copy((GArray *)set);

    for (guint i = 0; i < unwanted->len; i++)
        if (!remove_stride(rest, stride_at(unwanted, i)))
            return NULL;
    return sorted(g_steal_pointer(&rest));
}

GArray *indices_common(const GArray *a, const GArray *b)
{
    g_autoptr(GArray) set = new_set();
    struct stride common;

    for (guint i = 0; i < a->len && set->len <= MOST_STRIDES; i++)
        for (guint j = 0; j < b->len; j++)
            if (find_common(stride_at(a, i), stride_at(b, j), &common))
                add_stride(set, common.first, common.last, common.step);
    return set->len <= MOST_STRIDES ? sorted(g_steal_pointer(&set)) : NULL;
}

static const char *parse_stride(const char *text, struct stride *stride)
{
    g_auto(GStrv) halves = g_strsplit(text, ":", 2);
    g_auto(GStrv) ends = g_strsplit(halves[0] ?: "", "-", 2);

    stride->step = 1;
    if (!ends[0] || !parse_integer(ends[0], 0, LAST_INDEX, &stride->first)
        || !parse_integer(ends[1] ?: ends[0], 0, LAST_INDEX, &stride->last))
        return "is not INDEX, FIRST-LAST or FIRST-LAST:STEP, with numbers from 0 to 2147483647";
    if (stride->last < stride->first)
        return "ends below its start";
    if (halves[1] && (!ends[1] || !parse_integer(halves[1], 1, LAST_INDEX, &stride->step)))
        return "has a colon that is not between FIRST-LAST and a step from 1 up";
    return NULL;
}

GArray *indices_parse(const char *text, char **fault)
{
    g_auto(GStrv) items = *text ? g_strsplit(text, ",", -1) : g_strdupv((char *[]){"", NULL});
    g_autoptr(GArray) set = new_set();
    int64_t highest = NO_INDEX;

    for (char **item = items; *item; item++) {
        struct stride stride;
        const char *wrong = parse_stride(*item, &stride);

        if (!wrong
            && (set->len >= MOST_STRIDES
                || (stride.first <= highest && !remove_stride(set, stride))))
            wrong = "makes the list too intricate";
        if (wrong) {
            malformed(fault, "'%.100s' %s", *item, wrong);
            return NULL;
        }
        if (stride.first < stride.last || !extend_last_stride(set, stride.first))
            add_stride(set, stride.first, stride.last, stride.step);
        highest = MAX(highest, stride.last);
    }
    return sorted(g_steal_pointer(&set));
}

char *indices_format(const GArray *set)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < set->len; i++) {
        struct stride stride = stride_at(set, i);

        g_string_append_printf(text, "%s%" PRId64, i ? "," : "", stride.first);
        if (stride.last > stride.first)
            g_string_append_printf(text, "-%" PRId64, stride.last);
        if (stride.step > 1)
            g_string_append_printf(text, ":%" PRId64, stride.step);
    }
    return g_string_free(text, FALSE);
}

int64_t indices_count(const GArray *set)
{
    int64_t count = 0;

    for (guint i = 0; i < set->len; i++)
        count += length_of(stride_at(set, i));
    return count;
}

int64_t indices_next(const GArray *set, int64_t after)
{
    int64_t lowest = INT64_MAX;

    for (guint i = 0; i < set->len && stride_at(set, i).first < lowest; i++) {
        struct stride stride = stride_at(set, i);

        if (stride.last > after)
            lowest = MIN(lowest, after < stride.first
                                     ? stride.first
                                     : after + stride.step - (after - stride.first) % stride.step);
    }
    return lowest == INT64_MAX ? NO_INDEX : lowest;
}

bool indices_have(const GArray *set, int64_t index)
{
    return indices_next(set, index - 1) == index;
}

GArray *indices_around(const GArray *set, int64_t index)
{
    GArray *around = new_set();
    struct stride common;

    for (guint i = 0; i < set->len; i++)
        if (find_common(stride_at(set, i), (struct stride){index, index, 1}, &common))
            g_array_append_vals(around, &g_array_index(set, struct stride, i), 1);
    return around;
}

char *indices_split_request(const char *request, int64_t *limit, char **fault)
{
    const char *sign = strchrnul(request, '%');

    *limit = 0;
    if (!*sign || parse_integer(sign + 1, 1, LAST_INDEX, limit))
        return g_strndup(request, (gsize)(sign - request));
    malformed(fault, "'%.100s' is not %% and a number of tasks from 1 up", sign);
    return NULL;
}
