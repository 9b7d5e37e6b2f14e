#include "lib/model/attribute.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/entity_limits.h"
#include "lib/model/value.h"

bool attribute_has_members(const struct attribute *row)
{
    return row->type == TYPE_RESOURCES || row->type == TYPE_VARIABLES || row->type == TYPE_MAP;
}

const struct attribute *attribute_find(const struct attribute_table *table, const char *name)
{
    size_t stem = strcspn(name, ".");
    size_t whole = stem + strlen(name + stem);
    char initials[] = {g_ascii_tolower(*name), g_ascii_toupper(*name)};

    for (size_t i = 0; i < table->count; i++) {
        const struct attribute *row = &table->rows[i];
        size_t length = attribute_has_members(row) ? stem : whole;

        if ((*row->name == initials[0] || *row->name == initials[1])
            && g_ascii_strncasecmp(row->name, name, length) == 0 && row->name[length] == '\0')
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
    return row && value && value_magnitude(row, value, &number) ? number : fallback;
}

static bool refuse_unknown(const struct attribute_table *table, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool resource = table == &resource_attributes;
    bool has_page = table->rows != definition_attributes.rows
                 && table->rows != scheduler_attributes.rows && table->rows != hook_attributes.rows;

    for (size_t i = 0; i < table->count; i++)
        g_ptr_array_add(names, (char *)table->rows[i].name);

    const char *nearest = text_nearest(name, names);
    g_autofree char *remedy =
        nearest     ? g_strdup_printf("Did you mean %s?", nearest)
        : resource  ? g_strdup("For a list, see: man pbs_resources")
        : !has_page ? g_strdup("See: man qmgr")
                    : g_strdup_printf("For a list, see: man pbs_%s_attributes", table->object);

    return refuse(error, resource ? PBSE_UNKRESC : PBSE_NOATTR, "There is no %s%s named '%s'. %s",
                  table->object, resource ? "" : " attribute", name, remedy);
}

static const struct attribute unheeded_resource = {"the resource", TYPE_TEXT, ROLE_USER,
                                                   "Capstan does not count that resource there",
                                                   .flags = ATTRIBUTE_INERT};

static const struct attribute *find_member(const struct attribute_table *table,
                                           const struct attribute *row, const char *name,
                                           GError **error)
{
    const struct attribute *resource = attribute_find(&resource_attributes, name);

    if (resource && (!row->choices || list_contains(row->choices, resource->name)))
        return resource;
    if (list_contains(row->unheeded, name))
        return &unheeded_resource;
    if (resource) {
        refuse(error, PBSE_UNKRESC, "A %s's %s takes only: %s", table->object, row->name,
               *row->choices ? row->choices : row->unheeded);
        return NULL;
    }
    if (!table->site_resources || !(resource = attribute_find(table->site_resources, name)))
        refuse_unknown(&resource_attributes, name, error);
    return resource;
}

static bool find_entry(const struct attribute *row, const char *key, struct field *field,
                       GError **error)
{
    g_autofree char *fault = NULL;
    g_autofree char *canonical = value_parse(&row->entry[0], key, &fault);
    g_autofree char *rule = value_rule(&row->entry[0]);

    if (canonical) {
        *field = (struct field){row, &row->entry[1], g_strjoin(".", row->name, canonical, NULL)};
        return true;
    }
    refuse(error, PBSE_BADATVAL, "'%.100s' cannot be %s, which is %s", key, row->entry[0].name,
           rule);
    return elaborate(error, "%s.%.100s", row->name, key);
}

bool field_find(const struct attribute_table *table, const char *name, struct field *field,
                GError **error)
{
    const struct attribute *row = attribute_find(table, name);

    if (!row) {
        refuse_unknown(table, name, error);
        return elaborate(error, "%s", name);
    }

    if (row->type == TYPE_MAP && strchr(name, '.'))
        return find_entry(row, strchr(name, '.') + 1, field, error);

    const char *dot = row->type == TYPE_RESOURCES ? strchr(name, '.') : NULL;
    const struct attribute *typed = dot ? find_member(table, row, dot + 1, error) : row;

    if (!typed)
        return elaborate(error, "%s%s", row->name, dot);

    const char *member = !dot ? NULL : typed == &unheeded_resource ? dot + 1 : typed->name;

    *field = (struct field){row, typed, g_strjoin(".", row->name, member, NULL)};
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

static bool is_by_entity(const struct field *field)
{
    return field->attribute->flags & ATTRIBUTE_BY_ENTITY && !attribute_has_members(field->typed);
}

bool field_is_list(const struct field *field)
{
    return is_by_entity(field) || value_is_list(field->typed);
}

char *field_parse(const struct field *field, const char *text, GError **error)
{
    g_autofree char *fault = NULL;
    char *value =
        (is_by_entity(field) ? entity_limits_parse : value_parse)(field->typed, text, &fault);

    if (!value) {
        g_autofree char *rule = value_rule(is_by_entity(field) ? field->attribute : field->typed);

        refuse(error, PBSE_BADATVAL, "%s takes %s, not '%.200s'%s%s",
               is_by_entity(field) ? field->name : field->typed->name, rule, text,
               fault ? ": " : "", fault ?: "");
        elaborate(error, "%s", field->name);
    }
    return value;
}

const char *field_inert_reason(const struct field *field)
{
    if (field->attribute->flags & ATTRIBUTE_INERT)
        return field->attribute->help;
    return field->typed->flags & ATTRIBUTE_INERT ? field->typed->help : NULL;
}

void field_clear(struct field *field)
{
    g_clear_pointer(&field->name, g_free);
}
