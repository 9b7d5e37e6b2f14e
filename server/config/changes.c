#include "server/config/changes.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/entity_limits.h"
#include "lib/model/value.h"
#include "server/config/config.h"

static void unset(struct attrs *values, const char *name)
{
    g_auto(Attrs) before = attrs_copy(values);

    attrs_set(values, name, NULL);
    ATTRS_FOREACH (each, &before)
        if (attrs_member_of(each.name, name))
            attrs_set(values, each.name, NULL);
}

static char *combine(const struct edit *edit, const struct field *field, const char *operand,
                     bool add, GError **error)
{
    const char *current = attrs_get(&edit->values, field->name) ?: attrs_get(edit->effective, field->name) ?: field->typed->fallback;
    char *result = value_combine(field->typed, current, operand, add);

    if (!result) {
        refuse(error, PBSE_BADATVAL, "+= and -= are for lists and quantities. Use = for %s",
               field->name);
        elaborate(error, "%s", field->name);
    }
    return result;
}

/* Lists may also be written a+b+c. A + that starts an item is part of it. */
static char *parse_operand(const struct field *field, const char *text, GError **error)
{
    g_autofree char *operand = g_strdup(text);

    for (char *at = operand; value_is_list(field->typed) && *at; at++)
        if (*at == '+' && at > operand && !strchr(", ", at[-1]))
            *at = ',';
    return field_parse(field, operand, error);
}

static char *without_entities(const struct edit *edit, const struct field *field,
                              const char *unwanted)
{
    return entity_limits_without(attrs_get(&edit->values, field->name) ?: "", unwanted);
}

/* The text of the field after += or -=. */
static char *amended(const struct edit *edit, const struct field *field,
                     const struct change *change, GError **error)
{
    bool by_entity = field->attribute->flags & ATTRIBUTE_BY_ENTITY;
    bool add = change->kind == CHANGE_ADD;

    if (by_entity && !add)
        return without_entities(edit, field, change->value);

    g_autofree char *operand = parse_operand(field, change->value, error);
    const char *current = attrs_get(&edit->values, field->name);

    if (operand && by_entity)
        return g_strjoin(",", current ?: operand, operand, NULL);
    return operand ? combine(edit, field, operand, add, error) : NULL;
}

/* A list that is emptied becomes unset: `value` is then NULL. */
static bool new_value(const struct edit *edit, const struct field *field,
                      const struct change *change, char **value, GError **error)
{
    /* PBS Pro prints an empty list as "". */
    if (change->kind == CHANGE_SET && value_is_list(field->typed)
        && text_equal(change->value, "\"\""))
        return true;
    if (change->kind == CHANGE_SET)
        return (*value = parse_operand(field, change->value, error)) != NULL;

    g_autofree char *result = amended(edit, field, change, error);

    if (change->kind == CHANGE_REMOVE && field_is_list(field)
        && text_equal(result, attrs_get(&edit->values, field->name) ?: ""))
        add_warning(edit->warnings, "%s does not have %s", field->name, change->value);
    return result && (!*result || (*value = field_parse(field, result, error)));
}

static bool is_harmless(const struct field *field, const char *value, GError **error)
{
    const struct attribute *row = field->attribute;

    if (!(row->flags & ATTRIBUTE_REFUSED) || !value || list_contains(row->choices, value))
        return true;
    refuse(error, PBSE_NOSUP, "%s = %s would restrict users, and cannot be enforced: %s",
           field->name, value, row->help);
    return elaborate(error, " MSG=%s", field->name);
}

/* A node's CPUs and GPUs have TORQUE's names, which count, and PBS Pro's, which follow once set. */
static void follow_twin(struct edit *edit, const char *changed)
{
    static const struct {
        const char *torque;
        const char *pro;
    } twins[] = {{"np", "resources_available.ncpus"}, {"gpus", "resources_available.ngpus"}};

    for (size_t i = 0; edit->table->rows == node_attributes.rows && i < G_N_ELEMENTS(twins); i++)
        if (text_equal(changed, twins[i].pro))
            attrs_set(&edit->values, twins[i].torque, attrs_get(&edit->values, changed));
        else if (text_equal(changed, twins[i].torque) && attrs_get(&edit->values, twins[i].pro))
            attrs_set(&edit->values, twins[i].pro, attrs_get(&edit->values, changed));
}

bool edit_apply(struct edit *edit, const struct change *change, GError **error)
{
    g_auto(Field) field = {0};
    g_autofree char *value = NULL;

    if ((unsigned)change->kind > CHANGE_REMOVE)
        return refuse(error, PBSE_IVALREQ, "This server knows no change of kind %d", change->kind);
    if (!field_find(edit->table, change->name, &field, error))
        return false;
    if (field.attribute->flags & ATTRIBUTE_DUMPED) {
        add_warning(edit->warnings, "%s is not a setting, and is passed over", field.name);
        return true;
    }
    if (!field_may_be_set_by(&field, edit->role, error))
        return false;
    if (field.typed->flags & ATTRIBUTE_AS_OWNER && edit->role < ROLE_MANAGER)
        return refuse(error, PBSE_PERM, "Only managers may set %s, which is run as each job's user",
                      field.name);
    if (change->kind != CHANGE_UNSET
        && (!new_value(edit, &field, change, &value, error) || !is_harmless(&field, value, error)))
        return false;
    if (value && field_inert_reason(&field))
        add_warning(edit->warnings, "%s has no effect: %s", field.name, field_inert_reason(&field));
    if (value)
        attrs_set(&edit->values, field.name, value);
    else
        unset(&edit->values, field.name);
    follow_twin(edit, field.name);
    return true;
}
