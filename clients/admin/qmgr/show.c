#include "clients/admin/qmgr/show.h"

#include <stdio.h>
#include <unistd.h>

#include "clients/common/display.h"
#include "lib/base/text.h"
#include "lib/model/value.h"
#include "lib/qmgr/lexer.h"

struct output {
    enum object_kind kind;
    bool whole; /* no attributes were named */
    bool headed;
};

static void list_object(const struct object_status *object, void *context)
{
    const struct attribute_table *table = attributes_of(((const struct output *)context)->kind);
    g_auto(Attrs) values = display_values(table, &object->attributes, true);

    printf("%c%s %s\n", g_ascii_toupper(*table->object), table->object + 1, object->name);
    ATTRS_FOREACH (each, &values)
        printf("\t%s = %s\n", each.name, each.value);
    putchar('\n');
}

/* In a file each value must stay as it is, so that it can be loaded again. */
static void print_setting(const char *subject, const struct attribute *row, struct attr setting)
{
    bool is_list = value_is_list(row) || row->flags & ATTRIBUTE_BY_ENTITY;
    bool on_terminal = isatty(STDOUT_FILENO);
    g_auto(GStrv) items = g_strsplit(setting.value, ",", is_list ? -1 : 1);

    for (char **item = items; *item; item++) {
        g_autofree char *quoted = lexer_quote(*item);
        g_autofree char *printable = on_terminal ? text_printable(quoted) : NULL;

        printf("set %s %s %s %s\n", subject, setting.name,
               item == items ? "=" : "+=", printable ?: quoted);
    }
}

static void print_heading(struct output *output, const char *object, const char *name)
{
    if (output->kind == OBJECT_SERVER) {
        puts("#\n# Set server attributes.\n#");
        return;
    }
    if (!output->headed)
        printf("#\n# Create %ss and set their %s.\n#\n",
               output->kind == OBJECT_QOS ? "QOS level" : object,
               output->kind == OBJECT_NODE || output->kind == OBJECT_RESOURCE ? "properties"
                                                                              : "attributes");
    output->headed = true;
    printf("#\n# Create and define %s %s\n#\n", object, name);
    if (output->whole)
        printf("create %s %s\n", object, name);
}

static void print_object(const struct object_status *object, void *context)
{
    struct output *output = context;
    const struct attribute_table *table = attributes_of(output->kind);
    g_autofree char *subject =
        g_strjoin(" ", table->object, output->kind == OBJECT_SERVER ? NULL : object->name, NULL);

    print_heading(output, table->object, object->name);
    ATTRS_FOREACH (each, &object->attributes) {
        const struct attribute *row = attribute_find(table, each.name);
        struct attr setting = each;

        if (output->kind == OBJECT_NODE && text_equal(each.name, "state"))
            setting.value = list_contains(each.value, "offline") ? "offline" : "free";
        if (row && row->setter != ROLE_NOBODY)
            print_setting(subject, row, setting);
    }
}

/* In an order in which each finds what it refers to. */
static bool print_everything(struct client *client, GError **error)
{
    static const enum object_kind kinds[] = {OBJECT_RESOURCE, OBJECT_PLAN,    OBJECT_PE,
                                             OBJECT_QUEUE,    OBJECT_SERVER,  OBJECT_SCHEDULER,
                                             OBJECT_HOOK,     OBJECT_QOS,     OBJECT_USER,
                                             OBJECT_GROUP,    OBJECT_ACCOUNT, OBJECT_RESERVATION};

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (!client_list(client, (struct status_args){kinds[i]}, print_object,
                         &(struct output){kinds[i], true}, error))
            return false;
    return true;
}

bool show_objects(struct client *client, const struct statement *statement, const char *name,
                  GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    struct output output = {statement->kind, !statement->changes->len};
    bool print = statement->verb == VERB_PRINT;

    for (guint i = 0; i < statement->changes->len; i++)
        g_ptr_array_add(wanted, g_array_index(statement->changes, struct change, i).name);
    if (print && output.whole && output.kind == OBJECT_SERVER)
        return print_everything(client, error);
    return client_list(
        client,
        (struct status_args){statement->kind, (char *)name, {wanted->len, (char **)wanted->pdata}},
        print ? print_object : list_object, &output, error);
}
