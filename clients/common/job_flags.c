#include "clients/common/job_flags.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "clients/common/variables.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/attribute.h"
#include "lib/model/depend.h"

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

static bool is_supported(int key, const char *name, GError **error)
{
    static const struct {
        int key;
        const char *names;
        const char *lacks;
    } missing[] = {
        {'W', "block", "blocking submission; use qwait"},
        {'W', "interactive", "interactive jobs but those of -I"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(missing); i++)
        if (missing[i].key == key && list_contains(missing[i].names, name))
            return fail(error, PBSE_NOSUP,
                        "-%c %s is not supported: this version of Capstan has no %s", key, name,
                        missing[i].lacks);
    return true;
}

static bool read_resources(struct attrs *attributes, const char *name, const char *value,
                           GError **error)
{
    g_auto(GStrv) items = g_strsplit(value, ",", -1);

    for (char **item = items; *item; item++) {
        g_auto(GStrv) pair = g_strsplit(g_strstrip(*item), "=", 2);

        if (!pair[0])
            continue;
        if (!*pair[0] || !pair[1])
            return refuse(error, PBSE_BADATVAL, "'%s' is not RESOURCE=VALUE", *item);

        g_autofree char *resource = g_ascii_strdown(g_strstrip(pair[0]), -1);

        if (text_equal(resource, "ppn"))
            return refuse(error, PBSE_BADATVAL,
                          "ppn follows a colon, not a comma, as in nodes=1:%s", *item);
        if (!is_supported('l', resource, error))
            return false;
        attrs_set_member(attributes, name, resource, g_strstrip(pair[1]));
    }
    return true;
}

static bool read_array(struct attrs *attributes, const char *name, const char *value,
                       GError **error)
{
    attrs_set(attributes, "array_indices_submitted", NULL);
    attrs_set(attributes, "job_array_request", value);
    attrs_set(attributes, name, value);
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

static void add_to_list(struct attrs *attributes, const char *name, const char *items)
{
    const char *before = attrs_get(attributes, name);

    attrs_setf(attributes, name, "%s%s%s", before ?: "", before ? "," : "", items);
}

static bool read_named(struct attrs *attributes, const char *name, const char *value,
                       GError **error)
{
    if (text_equal(name, "umask") && strlen(value) > 4)
        return fail(error, PBSE_IVALREQ, "Invalid umask value, too many digits: %s", value);

    g_autofree char *fault = NULL;

    if (text_equal(name, "depend") && !depend_is_well_formed(value, &fault)) {
        fail(error, PBSE_IVALREQ, "illegal -W dependency value: '%s'", value);
        return explain(error, "%s", fault);
    }
    if (list_contains("depend,stagein,stageout", name))
        add_to_list(attributes, name, value);
    else
        attrs_set(attributes, name, value);
    return is_supported('W', name, error);
}

/* In NAME=VALUE,NAME=VALUE a value may be a list itself, so only a comma before NAME= parts them.
 */
static bool read_attributes(struct attrs *attributes, const char *unused, const char *value,
                            GError **error)
{
    g_auto(GStrv) items = g_regex_split_simple(",(?=[\\w.]+=)", value, G_REGEX_RAW, 0);

    for (char **item = items; *item; item++) {
        g_auto(GStrv) pair = g_strsplit(*item, "=", 2);

        if (!pair[0] || !*pair[0] || !pair[1])
            return refuse(error, PBSE_BADATVAL, "'%s' is not ATTRIBUTE=VALUE", *item);
        if (!read_named(attributes, pair[0], pair[1], error))
            return false;
    }
    return true;
}

static const struct {
    int key;
    const char *attribute;
    flag_reader *read;
} readers[] = {
    {'a', "Execution_Time", read_date},     {'A', "Account_Name", read_by_table},
    {'c', "Checkpoint", read_checkpoint},   {'e', "Error_Path", read_path},
    {'F', "job_arguments", read_arguments}, {'h', "Hold_Types", read_by_table},
    {'j', "Join_Path", read_by_table},      {'k', "Keep_Files", read_by_table},
    {'l', "Resource_List", read_resources}, {'m', "Mail_Points", read_by_table},
    {'M', "Mail_Users", read_by_table},     {'N', "Job_Name", read_by_table},
    {'o', "Output_Path", read_path},        {'p', "Priority", read_by_table},
    {'r', "Rerunable", read_by_table},      {'S', "Shell_Path_List", read_by_table},
    {'t', "job_array_request", read_array}, {'J', "array_indices_submitted", read_array},
    {'P', "project", read_by_table},        {'u', "User_List", read_by_table},
    {'v', "Variable_List", read_variables}, {'W', NULL, read_attributes},
};

bool job_flag_apply(struct attrs *attributes, const struct given_flag *flag, GError **error)
{
    g_autoptr(GError) cause = NULL;
    size_t i = 0;

    while (i < G_N_ELEMENTS(readers) && readers[i].key != flag->key)
        i++;
    g_assert(i < G_N_ELEMENTS(readers));
    if (readers[i].read(attributes, readers[i].attribute, flag->value, &cause))
        return true;
    if (cause->code != PBSE_BADATVAL) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    fail(error, PBSE_IVALREQ, "illegal -%c value", flag->key);
    return explain(error, "%s", error_hint(cause));
}

void job_flags_settle(struct attrs *attributes)
{
    const char *limit = attrs_get(attributes, "max_run_subjobs");
    const char *range = attrs_get(attributes, "job_array_request") ?: "";

    if (limit)
        attrs_setf(attributes, "job_array_request", "%.*s%%%s", (int)strcspn(range, "%"), range,
                   limit);
    attrs_set(attributes, "max_run_subjobs", NULL);
}

char *job_flags_absolute_path(const char *given, const char *work_folder)
{
    const struct attr folders[] = {
        {"~", g_get_home_dir()},           {"$HOME", g_get_home_dir()},
        {"${HOME}", g_get_home_dir()},     {"$PBS_O_WORKDIR", work_folder},
        {"${PBS_O_WORKDIR}", work_folder}, {".", work_folder},
    };
    g_autoptr(GString) path = g_string_new(given);

    if (strchr(given, '$')) {
        g_string_replace(path, "${USER}", g_get_user_name(), 0);
        g_string_replace(path, "$USER", g_get_user_name(), 0);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        size_t length = strlen(folders[i].name);

        if (g_str_has_prefix(path->str, folders[i].name) && strchr("/", path->str[length]))
            return g_build_filename(folders[i].value, "/", path->str + length, NULL);
    }
    return g_build_filename(*given == '/' ? "/" : work_folder, path->str, NULL);
}

/* A colon may also be part of a file's name, as in run-12:00.log. */
static char *host_of(const char *given)
{
    size_t length = strcspn(given, ":/");
    g_autofree char *host = g_strndup(given, length);

    return given[length] == ':' && (given[length + 1] == '/' || hostname_is_local(host))
             ? g_steal_pointer(&host)
             : NULL;
}

static void warn_if_unwritable(const char *path, bool names_folder)
{
    g_autofree char *folder = names_folder ? g_strdup(path) : g_path_get_dirname(path);

    if (strchr(folder, '$') || access(path, W_OK) == 0 || access(folder, W_OK) == 0)
        return;
    if (errno == ENOENT)
        say_warning("there is no folder %s; unless it is made in time, the job's output will be "
                    "kept on its node",
                    folder);
    else
        say_warning("you cannot write in %s, so the job's output will be kept on its node", folder);
}

static void resolve_path(struct attrs *attributes, const char *name, const char *work_folder)
{
    const char *given = attrs_get(attributes, name);

    if (!given)
        return;

    g_autofree char *host = host_of(given);
    g_autofree char *path =
        job_flags_absolute_path(host ? given + strlen(host) + 1 : given, work_folder);
    bool here = !host || hostname_is_local(host);
    bool names_folder =
        here && !g_str_has_suffix(path, "/") && g_file_test(path, G_FILE_TEST_IS_DIR);

    if (here)
        warn_if_unwritable(path, names_folder);
    attrs_setf(attributes, name, "%s:%s%s", host ?: g_get_host_name(), path,
               names_folder ? "/" : "");
}

static void resolve_program(struct attrs *attributes, const char *name, const char *work_folder)
{
    const char *given = attrs_get(attributes, name);
    g_autofree char *path = given && *given ? job_flags_absolute_path(given, work_folder) : NULL;

    if (!path)
        return;
    if (access(path, X_OK) < 0)
        say_warning("%s cannot be run on this host: %s", path, g_strerror(errno));
    attrs_set(attributes, name, path);
}

void job_flags_resolve_paths(struct attrs *attributes, const char *work_folder)
{
    resolve_path(attributes, "Output_Path", work_folder);
    resolve_path(attributes, "Error_Path", work_folder);
    resolve_program(attributes, "Resource_List.prologue", work_folder);
    resolve_program(attributes, "Resource_List.epilogue", work_folder);
}
