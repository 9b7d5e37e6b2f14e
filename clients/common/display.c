#include "clients/common/display.h"

#include <stdio.h>
#include <string.h>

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

static void add_element(GString *xml, const char *tag, const char *value)
{
    g_auto(GStrv) lines = g_strsplit(value, "\n", -1);

    g_string_append_printf(xml, "<%s>", tag);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        g_autofree char *escaped = g_markup_escape_text(printable, -1);

        g_string_append_printf(xml, "%s%s", line == lines ? "" : "&#10;", escaped);
    }
    g_string_append_printf(xml, "</%s>", tag);
}

/* Closes the parent element that is open, and opens another, if they differ. Either may be "". */
static void change_parent(GString *xml, char **open, const char *name, size_t length)
{
    g_autofree char *old = *open;

    *open = g_strndup(name, length);
    if (text_equal(old, *open))
        return;
    if (*old)
        g_string_append_printf(xml, "</%s>", old);
    if (length)
        g_string_append_printf(xml, "<%s>", *open);
}

void display_xml(const struct attribute_table *table, const struct object_status *object,
                 const char *tag, const char *name_tag)
{
    g_auto(Attrs) values = display_values(table, &object->attributes, false);
    g_autoptr(GString) xml = g_string_new(NULL);
    g_autofree char *parent = g_strdup("");

    add_element(xml, name_tag, object->name);
    ATTRS_FOREACH (each, &values) {
        const char *dot = strchr(each.name, '.');

        change_parent(xml, &parent, each.name, dot ? (size_t)(dot - each.name) : 0);
        add_element(xml, dot ? dot + 1 : each.name, each.value);
    }
    change_parent(xml, &parent, "", 0);
    printf("<%s>%s</%s>", tag, xml->str, tag);
}
