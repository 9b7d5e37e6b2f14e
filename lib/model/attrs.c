#include "lib/model/attrs.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define SHORT_LIST_BYTES 96

bool attrs_next(const struct attrs *list, struct attr *cursor)
{
    const char *name = cursor->value ? cursor->value + strlen(cursor->value) + 1 : list->data;

    if (!name || name == list->data + list->size)
        return false;
    *cursor = (struct attr){name, name + strlen(name) + 1};
    return true;
}

/* Whether an odd number of strings ends between two places. */
static bool ends_odd_number(const char *at, const char *place)
{
    typedef char __attribute__((vector_size(16))) Block;
    Block ends = {0};
    bool is_odd = false;

    for (Block block; place - at >= (ptrdiff_t)sizeof block; at += sizeof block) {
        memcpy(&block, at, sizeof block);
        ends ^= (Block)(block == 0);
    }
    for (size_t i = 0; i < sizeof ends; i++)
        is_odd ^= ends[i] != 0;
    for (; at < place; at++)
        is_odd ^= !*at;
    return is_odd;
}

static const char *walk_to(const struct attrs *list, const char *name)
{
    ATTRS_FOREACH (each, list)
        if (*each.name == *name && strcmp(each.name, name) == 0)
            return each.value;
    return NULL;
}

/* The server spends more time here than anywhere else, and mostly the name is missing. So this
 * searches the bytes, unless they are so few that memmem() takes longer to set out. */
const char *attrs_get(const struct attrs *list, const char *name)
{
    if (list->size <= SHORT_LIST_BYTES)
        return walk_to(list, name);

    size_t size = strlen(name) + 1;
    bool in_value = false;

    for (size_t from = 0; from < list->size;) {
        const char *found = memmem(list->data + from, list->size - from, name, size);

        if (!found)
            break;
        in_value ^= ends_odd_number(list->data + from, found);
        if (!in_value && (found == list->data || !found[-1]))
            return found + size;
        in_value = !in_value;
        from = (size_t)(found - list->data) + size;
    }
    return NULL;
}

const char *attrs_member_of(const char *full_name, const char *name)
{
    size_t length = strlen(name);

    return strncmp(full_name, name, length) == 0 && full_name[length] == '.'
             ? full_name + length + 1
             : NULL;
}

const char *attrs_get_member(const struct attrs *list, const char *name, const char *member)
{
    char short_name[64];

    if (strlen(name) + strlen(member) + 2 <= sizeof short_name) {
        stpcpy(stpcpy(stpcpy(short_name, name), "."), member);
        return attrs_get(list, short_name);
    }

    g_autofree char *long_name = g_strconcat(name, ".", member, NULL);

    return attrs_get(list, long_name);
}

int64_t attrs_get_number(const struct attrs *list, const char *name, int64_t fallback)
{
    const char *text = attrs_get(list, name);
    int64_t number;

    return text && parse_integer(text, INT64_MIN, INT64_MAX, &number) ? number : fallback;
}

bool attrs_is_true(const struct attrs *list, const char *name)
{
    return text_equal(attrs_get(list, name), "True");
}

void attrs_set(struct attrs *list, const char *name, const char *value)
{
    const char *old = attrs_get(list, name);

    if (text_equal(old, value))
        return;

    size_t name_size = strlen(name) + 1;
    size_t before = old ? (size_t)(old - list->data) - name_size : list->size;
    size_t after = old ? list->size - before - name_size - strlen(old) - 1 : 0;
    size_t size = before + (value ? name_size + strlen(value) + 1 : 0) + after;
    char *data = g_malloc(MAX(size, 1));
    char *end = before ? mempcpy(data, list->data, before) : data;

    if (value)
        end = stpcpy(stpcpy(end, name) + 1, value) + 1;
    if (after)
        memcpy(end, list->data + list->size - after, after);
    g_free(list->data);
    *list = (struct attrs){data, size};
}

void attrs_set_member(struct attrs *list, const char *name, const char *member, const char *value)
{
    g_autofree char *full_name = g_strconcat(name, ".", member, NULL);

    attrs_set(list, full_name, value);
}

void attrs_take(struct attrs *list, const char *name, char *value)
{
    attrs_set(list, name, value);
    g_free(value);
}

void attrs_setf(struct attrs *list, const char *name, const char *format, ...)
{
    attrs_take(list, name, FORMAT_ARGUMENTS(format));
}

void attrs_set_number(struct attrs *list, const char *name, int64_t value)
{
    char text[sizeof "-9223372036854775808"] = "";
    char *first = text + sizeof text - 1;

    for (int64_t rest = value; rest || !*first; rest /= 10)
        *--first = (char)('0' + ABS(rest % 10));
    if (value < 0)
        *--first = '-';
    attrs_set(list, name, first);
}

void attrs_append(struct attrs *list, const char *name, const char *value)
{
    size_t start = list->size;

    list->size += strlen(name) + strlen(value) + 2;
    list->data = g_realloc(list->data, list->size);
    stpcpy(stpcpy(list->data + start, name) + 1, value);
}

void attrs_merge(struct attrs *list, const struct attrs *from)
{
    ATTRS_FOREACH (each, from)
        attrs_set(list, each.name, each.value);
}

struct attrs attrs_copy(const struct attrs *list)
{
    return (struct attrs){g_memdup2(list->data, list->size), list->size};
}

void attrs_move(struct attrs *list, struct attrs *from)
{
    g_free(list->data);
    *list = *from;
    *from = (struct attrs){0};
}

void attrs_clear(struct attrs *list)
{
    attrs_move(list, &(struct attrs){0});
}
