#include "clients/admin/from_maui/plan.h"

#include <stdio.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/qmgr/lexer.h"

#define LONGEST_NAME 60

/* A QOS has to exist before anything names it. */
static int rank_of(enum object_kind kind)
{
    return kind == OBJECT_SERVER ? -2 : kind == OBJECT_QOS ? -1 : (int)kind;
}

/* What is set for all objects comes before what is set for one. */
static int compare_objects(const void *a, const void *b, void *unused)
{
    const struct object *x = a;
    const struct object *y = b;

    return rank_of(x->kind) - rank_of(y->kind)
        ?: text_equal(y->name, ALL_OBJECTS) - text_equal(x->name, ALL_OBJECTS)
        ?: strcmp(x->name, y->name);
}

static void free_object(void *data)
{
    struct object *object = data;

    attrs_clear(&object->values);
    attrs_clear(&object->additions);
    g_free(object->name);
    g_free(object);
}

void plan_init(struct plan *plan, const GPtrArray *settings)
{
    plan->settings = settings;
    plan->objects = g_tree_new_full(compare_objects, NULL, free_object, NULL);
    plan->server = plan_object(plan, OBJECT_SERVER, "");
}

void plan_clear(struct plan *plan)
{
    g_clear_pointer(&plan->objects, g_tree_unref);
}

struct object *plan_object(struct plan *plan, enum object_kind kind, const char *name)
{
    struct object *object = g_tree_lookup(plan->objects, &(struct object){kind, (char *)name});

    if (!object) {
        object = g_memdup2(&(struct object){kind, g_strdup(name)}, sizeof *object);
        g_tree_insert(plan->objects, object, object);
    }
    return object;
}

static const char *name_given(const struct plan *plan, const char *parameter, const char *index)
{
    for (guint i = plan->settings->len; i--;) {
        const struct setting *setting = plan->settings->pdata[i];

        if (text_equal(setting->key, "NAME") && text_equal(setting->parameter, parameter)
            && text_equal(setting->index, index) && *setting->value)
            return setting->value;
    }
    return index;
}

struct object *plan_named_object(struct plan *plan, enum object_kind kind, const char *index)
{
    const char *given = name_given(plan, kind == OBJECT_QOS ? "QOSCFG" : "SRCFG", index);
    const char *prefix = g_ascii_isalpha(*given) ? "" : kind == OBJECT_QOS ? "qos" : "sr";
    g_autofree char *name = g_strdup_printf("%s%.*s", prefix, LONGEST_NAME, given);

    return plan_object(plan, kind,
                       g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_'));
}

static void print_changes(const char *target, const struct attrs *changes, const char *operator)
{
    ATTRS_FOREACH (each, changes) {
        g_autofree char *quoted = lexer_quote(each.value);

        printf("set %s %s %s %s\n", target, each.name, operator, quoted);
    }
}

static gboolean print_object(void *key, void *value, void *unused)
{
    const struct object *object = value;
    g_autofree char *target =
        g_strchomp(g_strjoin(" ", attributes_of(object->kind)->object, object->name, NULL));

    if (object->is_dropped)
        return FALSE;
    if (object->kind == OBJECT_QOS || object->kind == OBJECT_RESERVATION)
        printf("create %s\n", target);
    print_changes(target, &object->values, "=");
    print_changes(target, &object->additions, "+=");
    return FALSE;
}

void plan_print(const struct plan *plan)
{
    g_tree_foreach(plan->objects, print_object, NULL);
}

static bool store(enum object_kind kind, struct attrs *list, struct setting *source,
                  const char *attribute, const char *value)
{
    g_auto(Field) field = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *canonical = field_find(attributes_of(kind), attribute, &field, &error)
                                   ? field_parse(&field, value, &error)
                                   : NULL;

    if (!canonical)
        return setting_omit(source, "%s", error_hint(error) ?: error->message);
    attrs_set(list, attribute, canonical);
    return true;
}

static bool extend(enum object_kind kind, struct attrs *list, struct setting *source,
                   const char *attribute, const char *value)
{
    const char *before = attrs_get(list, attribute);
    g_autofree char *joined = before ? g_strjoin(",", before, value, NULL) : g_strdup(value);

    return list_contains(before, value) || store(kind, list, source, attribute, joined);
}

bool object_set(struct object *object, struct setting *source, const char *attribute,
                const char *value)
{
    return store(object->kind, &object->values, source, attribute, value);
}

bool object_append(struct object *object, struct setting *source, const char *attribute,
                   const char *value)
{
    return extend(object->kind, &object->values, source, attribute, value);
}

bool object_add(struct object *object, struct setting *source, const char *attribute,
                const char *value)
{
    return extend(object->kind, &object->additions, source, attribute, value);
}
