#include "lib/client/values.h"

#include "lib/base/text.h"
#include "lib/base/units.h"

static void add_value(struct attrs *values, const char *name, const char *value, bool for_people)
{
    g_autofree char *printable = for_people ? text_printable(value) : NULL;

    attrs_append(values, name, printable ?: value);
}

static void join_variable(GString *list, const char *name, const char *value)
{
    g_string_append_printf(list, "%s%s=", list->len ? "," : "", name);
    for (; *value; value++)
        g_string_append_len(g_string_append(list, *value == ',' ? "\\" : ""), value, 1);
}

struct attrs display_values(const struct attribute_table *table, const struct attrs *attributes,
                            bool for_people)
{
    g_autoptr(GString) variables = g_string_new(NULL);
    struct attrs values = {0};

    ATTRS_FOREACH (each, attributes) {
        const struct attribute *row = attribute_find(table, each.name);
        const char *variable =
            row && row->type == TYPE_VARIABLES ? attrs_member_of(each.name, row->name) : NULL;
        bool is_date = for_people && row && row->type == TYPE_TIME;
        g_autofree char *date = is_date ? format_date(g_ascii_strtoll(each.value, NULL, 10)) : NULL;
        struct attr next = each;

        if (!variable) {
            add_value(&values, each.name, date ?: each.value, for_people);
            continue;
        }
        join_variable(variables, variable, each.value);
        if (!attrs_next(attributes, &next) || !attrs_member_of(next.name, row->name))
            add_value(&values, row->name, variables->str, for_people);
    }
    return values;
}
