/* attribute-words: writes the attribute tables as arrays for bash's completion. */
#include <stdio.h>

#include "lib/model/pe.h"
#include "lib/model/value.h"

/* By qmgr's word for the object. The last two are those of -W and -l. */
static const struct object {
    const char *word;
    const struct attribute_table *table;
} objects[] = {
    {"server", &server_attributes},   {"queue", &queue_attributes},
    {"node", &node_attributes},       {"resource", &definition_attributes},
    {"sched", &scheduler_attributes}, {"user", &user_attributes},
    {"group", &group_attributes},     {"account", &account_attributes},
    {"qos", &qos_attributes},         {"reservation", &reservation_attributes},
    {"pe", &pe_attributes},           {"plan", &resource_plan_attributes},
    {"job", &job_attributes},         {"request", &resource_attributes},
};

static bool is_worth_setting(const struct attribute *row)
{
    return row->setter != ROLE_NOBODY && !(row->flags & (ATTRIBUTE_INERT | ATTRIBUTE_REFUSED));
}

static void print_list(const char *array, const char *key, const char *list)
{
    g_autofree char *words = g_strdelimit(g_strdup(list), ",", ' ');
    g_autofree char *quoted = g_shell_quote(g_strstrip(words));

    printf("_capstan_%s[%s]=%s\n", array, key, quoted);
}

/* An empty list of resources stands for none, and no list for all. */
static void print_details(const struct object *object, const struct attribute *row)
{
    g_autofree char *key = g_strjoin(".", object->word, row->name, NULL);

    if (row->type == TYPE_BOOLEAN)
        print_list("values", key, "true,false");
    else if (row->type == TYPE_CHOICE)
        print_list("values", key, row->choices);
    else if (row->type == TYPE_RESOURCES && row->choices)
        print_list("members", key, row->choices);
    else if (row->type == TYPE_MAP)
        print_list("members", key, "");
}

/* A name that needs a member after it ends in a dot. */
static void print_object(const struct object *object)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    g_autoptr(GString) settable = g_string_new(NULL);

    for (size_t i = 0; i < object->table->count; i++) {
        const struct attribute *row = &object->table->rows[i];

        g_string_append_printf(shown, "%s,", row->name);
        if (!is_worth_setting(row))
            continue;
        g_string_append_printf(settable, "%s%s,", row->name, attribute_has_members(row) ? "." : "");
        print_details(object, row);
    }
    print_list("shown", object->word, shown->str);
    print_list("settable", object->word, settable->str);
}

int main(void)
{
    puts("\n# From the attribute tables.");
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++)
        print_object(&objects[i]);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
