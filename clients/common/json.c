#include "clients/common/json.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "lib/base/cli.h"
#include "lib/base/units.h"

#define INDENT "    "

json_t *json_of_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    return valid ? json_string(valid) : json_null();
}

/* Jansson leaves DEL and the C1 controls as they are, and a terminal obeys those. */
char *json_printable(const json_t *value, size_t flags)
{
    char *text = json_dumps(value, flags);
    GString *printable = g_string_new(NULL);

    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (*at != '\n' && g_unichar_iscntrl(g_utf8_get_char(at)))
            g_string_append_printf(printable, "\\u%04X", g_utf8_get_char(at));
        else
            g_string_append_unichar(printable, g_utf8_get_char(at));
    free(text);
    return g_string_free(printable, FALSE);
}

/* Takes over the value. */
static void print_value(json_t *value)
{
    g_autofree char *text =
        json_printable(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_INDENT(strlen(INDENT)));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++)
        printf("%s%s", line == lines ? "" : "\n" INDENT INDENT, *line);
    json_decref(value);
}

void document_begin(struct document *document, const char *server)
{
    document->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    printf("{\n" INDENT "\"timestamp\":%lld,\n" INDENT "\"pbs_version\":\"" PBS_VERSION
           "\",\n" INDENT "\"pbs_server\":",
           (long long)time(NULL));
    print_value(json_of_text(server));
}

void document_add(struct document *document, const char *section, const char *name, json_t *value)
{
    if (!g_hash_table_add(document->names, g_strdup(name))) {
        json_decref(value);
        return;
    }
    fputs(",\n" INDENT, stdout);
    if (g_hash_table_size(document->names) == 1)
        printf("\"%s\":{\n" INDENT, section);
    fputs(INDENT, stdout);
    print_value(json_of_text(name));
    putchar(':');
    print_value(value);
}

void document_end(struct document *document)
{
    puts(g_hash_table_size(document->names) ? "\n" INDENT "}\n}" : "\n}");
    document_clear(document);
}

void document_clear(struct document *document)
{
    g_clear_pointer(&document->names, g_hash_table_unref);
}

static json_t *typed_value(const struct attribute_table *table, struct attr attribute)
{
    const struct attribute *row = attribute_find(table, attribute.name);
    int64_t number;

    if (row && row->type == TYPE_RESOURCES)
        row =
            attribute_find(&resource_attributes, attrs_member_of(attribute.name, row->name) ?: "");
    if (!row || !parse_integer(attribute.value, INT64_MIN, INT64_MAX, &number))
        return json_of_text(attribute.value);
    if (row->type == TYPE_COUNT || row->type == TYPE_INTEGER || row->type == TYPE_SECONDS)
        return json_integer(number);

    g_autofree char *date = row->type == TYPE_TIME ? format_date(number) : NULL;

    return json_of_text(date ?: attribute.value);
}

static json_t *member_object(json_t *parent, const char *name)
{
    if (!json_is_object(json_object_get(parent, name)))
        json_object_set_new(parent, name, json_object());
    return json_object_get(parent, name);
}

json_t *json_of_attributes(const struct attribute_table *table, const struct attrs *attributes,
                           const char *(*rename)(const char *name))
{
    json_t *object = json_object();

    ATTRS_FOREACH (each, attributes) {
        g_autofree char *name = g_utf8_make_valid(rename ? rename(each.name) : each.name, -1);
        g_auto(GStrv) path = g_strsplit(name, ".", 2);
        bool nested = path[0] && path[1];

        json_object_set_new(nested ? member_object(object, path[0]) : object,
                            nested ? path[1] : name, typed_value(table, each));
    }
    return object;
}
