#include "lib/client/conditions.h"

#include <string.h>

static void clear_condition(void *data)
{
    codec_clear(CODEC(condition), data);
}

GArray *conditions_new(void)
{
    GArray *conditions = g_array_new(FALSE, FALSE, sizeof(struct condition));

    g_array_set_clear_func(conditions, clear_condition);
    return conditions;
}

bool conditions_add(GArray *conditions, const char *name, enum comparison test, const char *value)
{
    g_auto(Field) field = {0};
    struct condition condition = {g_strdup(name), test, g_strdup(value)};
    g_autofree char *checked =
        field_find(&job_attributes, name, &field, NULL) ? field_parse(&field, value, NULL) : NULL;

    g_array_append_val(conditions, condition);
    return checked || test == COMPARE_IN;
}

bool conditions_add_states(GArray *conditions, const char *letters)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (const char *letter = letters; *letter; letter++)
        g_string_append_printf(list, "%c,", *letter);
    return *letters && !letters[strspn(letters, "QHWRECTS")]
        && conditions_add(conditions, "job_state", COMPARE_IN, list->str);
}

bool conditions_add_users(GArray *conditions, const char *list)
{
    return conditions_add(conditions, strchr(list, '@') ? "Job_Owner" : "euser", COMPARE_IN, list);
}
