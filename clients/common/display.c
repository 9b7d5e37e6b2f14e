#include "clients/common/display.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/text.h"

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
