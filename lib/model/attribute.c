#include "lib/model/attribute.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/value.h"

static bool has_members(const struct attribute *row)
{
    return row->type == TYPE_RESOURCES || row->type == TYPE_VARIABLES;
}

const struct attribute *attribute_find(const struct attribute_table *table, const char *name)
{
    size_t stem = strcspn(name, ".");

    for (const struct attribute *row = table->rows; row < table->rows + table->count; row++) {
        size_t length = has_members(row) ? stem : strlen(name);

        if (g_ascii_strncasecmp(row->name, name, length) == 0 && row->name[length] == '\0')
            return row;
    }
    return NULL;
}

const char *attribute_value(const struct attribute_table *table, const struct attrs *values,
                            const char *name)
{
    return attrs_get(values, name) ?: attribute_find(table, name)->fallback;
}

int64_t attribute_number(const struct attribute_table *table, const struct attrs *values,
                         const char *name, int64_t fallback)
{
    const struct attribute *row = attribute_find(table, name);
    const char *value = attrs_get(values, name) ?: row->fallback;
    int64_t number;

    if (row->type == TYPE_RESOURCES)
        row = attribute_find(&resource_attributes, attrs_member_of(name, row->name));
    return value && value_magnitude(row, value, &number) ? number : fallback;
}

static bool refuse_unknown(const struct attribute_table *table, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool resource = table == &resource_attributes;

    for (size_t i = 0; i < table->count; i++)
        g_ptr_array_add(names, (char *)table->rows[i].name);

    const char *nearest = text_nearest(name, names);
    g_autofree char *remedy =
        nearest    ? g_strdup_printf("Did you mean %s?", nearest)
        : resource ? g_strdup("For a list, see: man pbs_resources")
                   : g_strdup_printf("For a list, see: man pbs_%s_attributes", table->object);

    return refuse(error, resource ? PBSE_UNKRESC : PBSE_NOATTR, "There is no %s%s named '%s'. %s",
                  table->object, resource ? "" : " attribute", name, remedy);
}

bool field_find(const struct attribute_table *table, const char *name, struct field *field,
                GError **error)
{
    const struct attribute *row = attribute_find(table, name);

    if (!row) {
        refuse_unknown(table, name, error);
        return elaborate(error, "%s", name);
    }

    const char *dot = row->type == TYPE_RESOURCES ? strchr(name, '.') : NULL;
    const struct attribute *typed = dot ? attribute_find(&resource_attributes, dot + 1) : row;

    if (!typed) {
        refuse_unknown(&resource_attributes, dot + 1, error);
        return elaborate(error, "%s%s", row->name, dot);
    }
    if (dot && row->choices && !list_contains(row->choices, typed->name)) {
        refuse(error, PBSE_UNKRESC, "A %s's %s takes only: %s", table->object, row->name,
               row->choices);
        return elaborate(error, "%s%s", row->name, dot);
    }
    *field = (struct field){row, typed, g_strjoin(".", row->name, dot ? typed->name : NULL, NULL)};
    return true;
}

bool field_may_be_set_by(const struct field *field, enum role role, GError **error)
{
    enum role setter = MAX(field->attribute->setter, field->typed->setter);

    if (role >= setter)
        return true;
    if (setter == ROLE_NOBODY)
        refuse(error, PBSE_ATTRRO, "%s is worked out by the server, and cannot be set",
               field->name);
    else
        refuse(error, PBSE_ATTRRO, "Only %smanagers may set %s",
               setter == ROLE_OPERATOR ? "operators and " : "", field->name);
    return elaborate(error, " %s", field->name);
}

char *field_parse(const struct field *field, const char *text, GError **error)
{
    g_autofree char *fault = NULL;
    char *value = value_parse(field->typed, text, &fault);

    if (!value) {
        g_autofree char *rule = value_rule(field->typed);

        refuse(error, PBSE_BADATVAL, "%s takes %s, not '%.200s'%s%s", field->typed->name, rule,
               text, fault ? ": " : "", fault ?: "");
        elaborate(error, "%s", field->name);
    }
    return value;
}

const char *field_inert_reason(const struct field *field)
{
    return field->typed->flags & ATTRIBUTE_INERT ? field->typed->help : NULL;
}

void field_clear(struct field *field)
{
    g_clear_pointer(&field->name, g_free);
}
