#include "lib/model/entity_limits.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/model/value.h"

struct item {
    char *entity; /* KIND:NAME */
    char *limit;  /* or NULL */
};

static void item_clear(struct item *item)
{
    g_free(item->entity);
    g_free(item->limit);
}

typedef struct item Item;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Item, item_clear)

static char *stripped(const char *start, const char *end)
{
    return g_strstrip(g_strndup(start, (gsize)(end - start)));
}

/* The entity is NULL if the text does not have the form of an item. */
static struct item read_item(char *text)
{
    const char *colon = strchr(g_strstrip(text), ':');

    if (g_ascii_isdigit(*text))
        return (struct item){g_strdup("o:" ENTITY_ALL), g_strdup(text)};
    if (*text != '[' || !colon || !g_str_has_suffix(text, "]"))
        return (struct item){0};

    const char *end = text + strlen(text) - 1;
    const char *equals = strchr(colon, '=');
    g_autofree char *kind = stripped(text + 1, colon);
    g_autofree char *name = stripped(colon + 1, equals ?: end);

    *kind = g_ascii_tolower(*kind);
    return (struct item){g_strjoin(":", kind, name, NULL),
                         equals ? stripped(equals + 1, end) : NULL};
}

static const char *entity_fault(const char *entity)
{
    const char *name = strchr(entity, ':') + 1;

    if (g_str_has_prefix(entity, "p:"))
        return "Capstan does not count jobs by project; limit a group instead";
    if (name != entity + 2 || !strchr("oug", *entity))
        return "the kind is o, u or g";
    if ((*entity == 'o') != text_equal(name, ENTITY_ALL))
        return "o goes with " ENTITY_ALL ", and u and g with a name or " ENTITY_GENERIC;
    return *name && !text_has_controls(name) && !strpbrk(name, "[] ") ? NULL
                                                                      : "the name is not valid";
}

static char *join_items(const struct attrs *limits)
{
    GString *list = g_string_new(NULL);

    ATTRS_FOREACH (each, limits)
        g_string_append_printf(list, "%s[%s=%s]", list->len ? "," : "", each.name, each.value);
    return g_string_free(list, FALSE);
}

static bool add_item(struct attrs *limits, const struct attribute *row, char *text, char **fault)
{
    g_auto(Item) item = read_item(text);

    if (!item.limit)
        *fault = g_strdup_printf("'%.100s' is not [KIND:NAME=LIMIT]", text);
    else
        *fault = g_strdup(entity_fault(item.entity));
    if (*fault)
        return false;

    char *limit = value_parse(row, item.limit, fault);

    if (limit) {
        attrs_take(limits, item.entity, limit);
    } else if (!*fault) {
        struct attribute single = *row;

        single.flags = 0;

        g_autofree char *rule = value_rule(&single);

        *fault = g_strconcat("each limit is ", rule, NULL);
    }
    return !*fault;
}

char *entity_limits_parse(const struct attribute *row, const char *text, char **fault)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    g_auto(Attrs) limits = {0};

    for (char **item = items; *item; item++)
        if (!add_item(&limits, row, *item, fault))
            return NULL;
    return *items ? join_items(&limits) : NULL;
}

static const char *find_limit(const char *list, char kind, const char *name)
{
    g_autofree char *start = g_strdup_printf("[%c:%s=", kind, name);
    const char *found = strstr(list, start);

    return found ? found + strlen(start) : NULL;
}

char *entity_limit(const char *list, char kind, const char *name)
{
    const char *limit = find_limit(list, kind, name) ?: find_limit(list, kind, ENTITY_GENERIC);

    return limit ? g_strndup(limit, strcspn(limit, "]")) : NULL;
}

char *entity_limits_without(const char *list, const char *unwanted)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    g_auto(GStrv) removals = g_strsplit(unwanted, ",", -1);
    g_auto(Attrs) limits = {0};

    for (char **text = items; *text; text++) {
        g_auto(Item) item = read_item(*text);

        attrs_set(&limits, item.entity, item.limit);
    }
    for (char **text = removals; *text; text++) {
        g_auto(Item) item = read_item(*text);

        if (item.entity)
            attrs_set(&limits, item.entity, NULL);
    }
    return join_items(&limits);
}
