/* A list of names and values. It is how attributes, environments and options are held, sent and
 * stored.
 *
 * The list is one block of "name\0value\0" pairs, which keeps a waiting job small. Changing a list
 * invalidates the strings that were read from it. A zeroed list is empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct attrs {
    char *data;
    size_t size;
};

struct attr {
    const char *name;
    const char *value;
};

/* Visits the pairs in the order that they were added. */
#define ATTRS_FOREACH(each, list) for (struct attr each = {0}; attrs_next(list, &(each));)
bool attrs_next(const struct attrs *list, struct attr *cursor);

/* The value, or NULL. */
const char *attrs_get(const struct attrs *list, const char *name);
/* The value of "NAME.MEMBER", such as Resource_List.nodes, or NULL. */
const char *attrs_get_member(const struct attrs *list, const char *name, const char *member);
/* The value as a number, or the fallback if it is missing or is not one. */
int64_t attrs_get_number(const struct attrs *list, const char *name, int64_t fallback);
/* Whether the value is "True". */
bool attrs_is_true(const struct attrs *list, const char *name);
/* MEMBER, if `full_name` is "NAME.MEMBER"; else NULL. */
const char *attrs_member_of(const char *full_name, const char *name);

/* Replaces or adds a value. NULL removes it. The strings may be the list's own. */
void attrs_set(struct attrs *list, const char *name, const char *value);
void attrs_set_member(struct attrs *list, const char *name, const char *member, const char *value);
void attrs_set_number(struct attrs *list, const char *name, int64_t value);
void attrs_setf(struct attrs *list, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Sets a value and frees it. */
void attrs_take(struct attrs *list, const char *name, char *value);
/* Adds a name that the list does not have, without looking for it. */
void attrs_append(struct attrs *list, const char *name, const char *value);
/* Sets each of `from` in `list`. */
void attrs_merge(struct attrs *list, const struct attrs *from);

struct attrs attrs_copy(const struct attrs *list);
/* A copy of two lists that have no name in common, as one. */
struct attrs attrs_join(const struct attrs *first, const struct attrs *second);
/* A copy of some of the pairs, for a moment's use: it takes as much memory as all of them. */
struct attrs attrs_select(const struct attrs *list, bool (*is_wanted)(const char *name));
/* For hash tables whose keys point to lists. The order of the pairs counts. */
guint attrs_hash(const void *data);
gboolean attrs_equal(const void *a, const void *b);
/* Gives back the room that it has to grow in, for a list that will be kept for long. */
void attrs_trim(struct attrs *list);
/* Frees what `list` holds, gives it what `from` holds, and leaves `from` empty. */
void attrs_move(struct attrs *list, struct attrs *from);
void attrs_clear(struct attrs *list);

typedef struct attrs Attrs;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attrs, attrs_clear)
