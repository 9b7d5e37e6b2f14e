#include "lib/model/attrs.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define GROWTH_STEP 256

bool attrs_next(const struct attrs *list, struct attr *cursor)
{
    const char *name = cursor->value ? cursor->value + strlen(cursor->value) + 1 : list->data;

    if (!name || name == list->data + list->size)
        return false;
    *cursor = (struct attr){name, name + strlen(name) + 1};
    return true;
}

typedef char __attribute__((vector_size(16))) Block;

static Block block_at(const char *at)
{
    Block block;

    memcpy(&block, at, sizeof block);
    return block;
}

static bool has_any(Block block)
{
    uint64_t halves[2];

    memcpy(halves, &block, sizeof block);
    return halves[0] | halves[1];
}

/* Whether an odd number of strings ends between two places. */
static bool ends_odd_number(const char *at, const char *place)
{
    Block ends = {0};
    uint64_t halves[2];

    for (; place - at >= (ptrdiff_t)sizeof ends; at += sizeof ends)
        ends ^= (Block)(block_at(at) == 0);
    memcpy(halves, &ends, sizeof ends);

    bool is_odd = __builtin_parityll((halves[0] ^ halves[1]) & UINT64_C(0x0101010101010101));

    for (; at < place; at++)
        is_odd ^= !*at;
    return is_odd;
}

struct hunt {
    const struct attrs *list;
    const char *name;
    size_t length;
    const char *counted; /* up to where `in_value` is known */
    bool in_value;
};

/* A name starts where an even number of strings has ended. */
static const char *find_between(struct hunt *hunt, const char *at, const char *end)
{
    for (; at < end; at++) {
        if (*at != *hunt->name || at[hunt->length] || (at > hunt->list->data && at[-1])
            || at < hunt->counted || memcmp(at, hunt->name, hunt->length) != 0)
            continue;
        hunt->in_value ^= ends_odd_number(hunt->counted, at);
        hunt->counted = at;
        if (!hunt->in_value)
            return at + hunt->length + 1;
    }
    return NULL;
}

/* The server spends more time here than anywhere else, and mostly the name is missing. So this does
 * not walk the pairs, but tries a block of places at once for the name's first letter and its end.
 */
const char *attrs_get(const struct attrs *list, const char *name)
{
    size_t length = strlen(name);

    if (list->size <= length)
        return NULL;

    const char *end = list->data + list->size - length;
    struct hunt hunt = {list, name, length, list->data};

    if (end - list->data < (ptrdiff_t)sizeof(Block))
        return find_between(&hunt, list->data, end);
    for (const char *at = list->data, *found; at < end; at += sizeof(Block)) {
        at = MIN(at, end - sizeof(Block));
        if (has_any((Block)((block_at(at) == *name) & (block_at(at + length) == 0)))
            && (found = find_between(&hunt, at, at + sizeof(Block))))
            return found;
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

/* A list that is being built grows by steps, in which realloc() has nothing to do. */
static void resize(struct attrs *list, size_t size)
{
    list->data = g_realloc(list->data, size / GROWTH_STEP * GROWTH_STEP + GROWTH_STEP);
    list->size = size;
}

static bool is_within(const struct attrs *list, const char *text)
{
    return (uintptr_t)text - (uintptr_t)list->data < list->size;
}

void attrs_set(struct attrs *list, const char *name, const char *value)
{
    const char *old = attrs_get(list, name);

    if (text_equal(old, value))
        return;

    g_autofree char *own_name = is_within(list, name) ? g_strdup(name) : NULL;
    g_autofree char *own_value = is_within(list, value) ? g_strdup(value) : NULL;

    if (!old) {
        attrs_append(list, own_name ?: name, own_value ?: value);
        return;
    }

    size_t start = (size_t)(old - list->data) - (value ? 0 : strlen(name) + 1);
    size_t end = (size_t)(old - list->data) + strlen(old) + 1;
    size_t after = list->size - end;
    size_t length = value ? strlen(value) + 1 : 0;

    if (start + length > end)
        resize(list, start + length + after);
    memmove(list->data + start + length, list->data + end, after);
    memcpy(list->data + start, own_value ?: value ?: "", length);
    list->size = start + length + after;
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

    resize(list, start + strlen(name) + strlen(value) + 2);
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

struct attrs attrs_join(const struct attrs *first, const struct attrs *second)
{
    struct attrs both = {g_malloc(first->size + second->size + 1), first->size + second->size};

    memcpy(mempcpy(both.data, first->data ?: "", first->size), second->data ?: "", second->size);
    return both;
}

struct attrs attrs_select(const struct attrs *list, bool (*is_wanted)(const char *name))
{
    struct attrs chosen = {g_malloc(list->size)};

    for (const char *name = list->data, *next; name != list->data + list->size; name = next) {
        next = name + strlen(name) + 1;
        next += strlen(next) + 1;
        if (is_wanted(name)) {
            memcpy(chosen.data + chosen.size, name, (size_t)(next - name));
            chosen.size += (size_t)(next - name);
        }
    }
    return chosen;
}

guint attrs_hash(const void *data)
{
    const struct attrs *list = data;
    uint64_t hash = list->size;

    for (size_t at = 0; at < list->size; at += sizeof hash) {
        uint64_t word = 0;

        if (list->size - at >= sizeof word)
            memcpy(&word, list->data + at, sizeof word);
        else
            memcpy(&word, list->data + at, list->size - at);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (guint)hash;
}

gboolean attrs_equal(const void *a, const void *b)
{
    const struct attrs *x = a;
    const struct attrs *y = b;

    return x->size == y->size && (!x->size || memcmp(x->data, y->data, x->size) == 0);
}

void attrs_trim(struct attrs *list)
{
    struct attrs exact = attrs_copy(list);

    attrs_move(list, &exact);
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
