#include "server/config/changes.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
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

bool edit_apply(struct edit *edit, const struct change *change, GError **error)
{
    g_auto(Field) field = {0};

    if (!field_find(edit->table, change->name, &field, error)
        || !field_may_be_set_by(&field, edit->role, error))
        return false;
    if (change->kind == CHANGE_UNSET) {
        unset(&edit->values, field.name);
        return true;
    }
    if (change->kind != CHANGE_SET && change->kind != CHANGE_ADD && change->kind != CHANGE_REMOVE)
        return refuse(error, PBSE_IVALREQ, "This server knows no change of kind %d", change->kind);

    g_autofree char *value = field_parse(&field, change->value, error);

    if (!value)
        return false;
    if (change->kind != CHANGE_SET) {
        g_autofree char *operand = g_steal_pointer(&value);
        g_autofree char *result = combine(edit, &field, operand, change->kind == CHANGE_ADD, error);

        if (change->kind == CHANGE_REMOVE && value_is_list(field.typed)
            && text_equal(result, attrs_get(&edit->values, field.name) ?: ""))
            add_warning(edit->warnings, "%s does not have %s", field.name, operand);
        /* A list that is emptied becomes unset. */
        if (!result || (*result && !(value = field_parse(&field, result, error))))
            return false;
    }
    if (field_inert_reason(&field))
        add_warning(edit->warnings, "%s has no effect: %s", field.name, field_inert_reason(&field));
    attrs_set(&edit->values, field.name, value);
    return true;
}
