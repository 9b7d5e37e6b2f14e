#include "clients/common/job_flags.h"

#include <string.h>
#include <time.h>

#include "clients/common/more_attributes.h"
#include "clients/common/resource_list.h"
#include "clients/common/variables.h"
#include "lib/base/error.h"
#include "lib/base/pasted.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"

/* The flags whose values are never a name or a path, in which an odd dash could be meant. */
#define PLAIN_FLAGS "achjJkmMpqrt"

typedef bool flag_reader(struct attrs *attributes, const char *name, const char *value,
                         GError **error);

static bool read_by_table(struct attrs *attributes, const char *name, const char *value,
                          GError **error)
{
    g_auto(Field) field = {0};
    char *canonical =
        field_find(&job_attributes, name, &field, error) ? field_parse(&field, value, error) : NULL;

    if (canonical)
        attrs_take(attributes, name, canonical);
    return canonical != NULL;
}

static bool read_date(struct attrs *attributes, const char *name, const char *value, GError **error)
{
    int64_t when;

    if (!parse_date(value, time(NULL), &when))
        return refuse(error, PBSE_BADATVAL,
                      "A date is [[[[CC]YY]MM]DD]hhmm[.SS], as in 1830 or 203001311830, not '%s'",
                      value);
    attrs_set_number(attributes, name, when);
    return true;
}

static bool read_checkpoint(struct attrs *attributes, const char *name, const char *value,
                            GError **error)
{
    static const char known[] = "n,s,c,u,none,enabled,periodic,shutdown,interval,depth,dir";
    g_auto(GStrv) options = g_strsplit(value, ",", -1);

    for (char **option = options; *option; option++)
        if (!list_contains(known, g_strdelimit(*option, "=", '\0')))
            return refuse(error, PBSE_BADATVAL, "'%s' is not one of %s", *option, known);
    return read_by_table(attributes, name, value, error);
}

static bool read_path(struct attrs *attributes, const char *name, const char *value, GError **error)
{
    attrs_set(attributes, name, value);
    return *value || refuse(error, PBSE_BADATVAL, "The path is empty");
}

static bool read_arguments(struct attrs *attributes, const char *name, const char *value,
                           GError **error)
{
    g_auto(GStrv) words = text_arguments(value);

    attrs_set(attributes, name, value);
    return words || refuse(error, PBSE_BADATVAL, "A quote in '%s' is not closed", value);
}

static bool read_resources(struct attrs *attributes, const char *unused, const char *value,
                           GError **error)
{
    return resource_list_read(attributes, value, error);
}

static bool read_attributes(struct attrs *attributes, const char *unused, const char *value,
                            GError **error)
{
    return more_attributes_read(attributes, value, error);
}

static char *without(const char *text, const char *unwanted)
{
    g_auto(GStrv) parts = g_strsplit_set(text, unwanted, -1);

    return g_strjoinv("", parts);
}

static bool read_letters(struct attrs *attributes, const char *name, const char *value,
                         GError **error)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    g_autofree char *letters = without(lower, ", ");

    return read_by_table(attributes, name, letters, error);
}

static bool read_addresses(struct attrs *attributes, const char *name, const char *value,
                           GError **error)
{
    g_autoptr(GString) text = g_string_new(value);

    job_flags_expand_user(text);

    g_auto(GStrv) addresses = text_words(g_strdelimit(text->str, ",;", ' '));
    g_autofree char *list = g_strjoinv(",", addresses);

    return read_by_table(attributes, name, list, error);
}

static bool read_array(struct attrs *attributes, const char *name, const char *value,
                       GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\s*([-,:%])\\s*", value, G_REGEX_RAW, 0);
    g_autofree char *range = g_strjoinv("", parts);

    attrs_set(attributes, "array_indices_submitted", NULL);
    attrs_set(attributes, "job_array_request", range);
    attrs_set(attributes, name, range);
    return true;
}

static bool read_variables(struct attrs *attributes, const char *name, const char *value,
                           GError **error)
{
    g_auto(Attrs) variables = {0};

    if (!variables_parse(&variables, value, error))
        return false;
    ATTRS_FOREACH (each, &variables)
        attrs_set_member(attributes, name, each.name, each.value);
    return true;
}

static const struct {
    int key;
    const char *attribute;
    flag_reader *read;
} readers[] = {
    {'a', "Execution_Time", read_date},     {'A', "Account_Name", read_by_table},
    {'c', "Checkpoint", read_checkpoint},   {'e', "Error_Path", read_path},
    {'F', "job_arguments", read_arguments}, {'h', "Hold_Types", read_letters},
    {'j', "Join_Path", read_letters},       {'k', "Keep_Files", read_letters},
    {'l', "Resource_List", read_resources}, {'m', "Mail_Points", read_letters},
    {'M', "Mail_Users", read_addresses},    {'N', "Job_Name", read_by_table},
    {'o', "Output_Path", read_path},        {'p', "Priority", read_by_table},
    {'r', "Rerunable", read_by_table},      {'S', "Shell_Path_List", read_by_table},
    {'t', "job_array_request", read_array}, {'J', "array_indices_submitted", read_array},
    {'P', "project", read_by_table},        {'u', "User_List", read_by_table},
    {'v', "Variable_List", read_variables}, {'W', NULL, read_attributes},
};

char *job_flag_value(const struct given_flag *flag)
{
    return strchr(PLAIN_FLAGS, flag->key) ? g_strstrip(pasted_mend(flag->value, LOOKALIKE_ALL))
                                          : g_strdup(flag->value);
}

bool job_flag_apply(struct attrs *attributes, const struct given_flag *flag, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *value = job_flag_value(flag);
    size_t i = 0;

    while (i < G_N_ELEMENTS(readers) && readers[i].key != flag->key)
        i++;
    g_assert(i < G_N_ELEMENTS(readers));
    if (readers[i].read(attributes, readers[i].attribute, value, &cause))
        return true;
    if (cause->code != PBSE_BADATVAL) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    fail(error, PBSE_IVALREQ, "illegal -%c value", flag->key);
    return explain(error, "%s", error_hint(cause));
}

bool job_flags_settle(struct attrs *attributes, GError **error)
{
    const char *limit = attrs_get(attributes, "max_run_subjobs");
    const char *range = attrs_get(attributes, "job_array_request") ?: "";

    if (limit)
        attrs_setf(attributes, "job_array_request", "%.*s%%%s", (int)strcspn(range, "%"), range,
                   limit);
    attrs_set(attributes, "max_run_subjobs", NULL);
    return resource_list_settle(attributes, error);
}
