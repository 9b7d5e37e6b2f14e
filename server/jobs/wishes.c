#include "server/jobs/wishes.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/model/extensions.h"
#include "lib/model/output_path.h"
#include "server/jobs/demands.h"

#define MOST_ATTRIBUTES 128
#define MOST_ATTRIBUTE_BYTES (1 << 20)

bool wishes_may_touch_holds(enum role role, const char *holds, GError **error)
{
    if (strchr(holds, 's') && role < ROLE_MANAGER)
        return refuse(error, PBSE_PERM, "Only a manager may set or release a system hold");
    if (strchr(holds, 'o') && role < ROLE_OPERATOR)
        return refuse(error, PBSE_PERM,
                      "Only an operator or a manager may set or release an 'o' hold");
    return true;
}

static bool may_replace_holds(enum role role, const char *before, const char *after, GError **error)
{
    g_autoptr(GString) touched = g_string_new(NULL);

    for (const char *hold = "so"; *hold; hold++)
        if (!strchr(before, *hold) != !strchr(after, *hold))
            g_string_append_c(touched, *hold);
    return wishes_may_touch_holds(role, touched->str, error);
}

static bool may_set_now(const struct field *field, const struct job *job, GError **error)
{
    if (list_contains("Resource_List.nodect,Resource_List.procct", field->name)) {
        refuse(error, PBSE_ATTRRO,
               "%s is worked out by the server. Ask with nodes= or procs=", field->typed->name);
        return elaborate(error, " %s", field->name);
    }
    if (job && field->attribute->flags & ATTRIBUTE_AT_SUBMISSION) {
        refuse(error, PBSE_ATTRRO, "%s is fixed once the job is submitted", field->name);
        return elaborate(error, " %s", field->name);
    }
    if (job && job_is_running(job) && !(field->typed->flags & ATTRIBUTE_WHILE_RUNNING)) {
        refuse(error, PBSE_MODATRRUN, "%s is fixed once the job has started", field->name);
        return elaborate(error, " %s", field->name);
    }
    return true;
}

static void warn_of_extensions(const char *value, GPtrArray *warnings)
{
    g_auto(Attrs) resources = {0};
    g_auto(GStrv) others = extensions_read(value, &resources);

    for (char **other = others; *other && warnings->len < MOST_ATTRIBUTES; other++)
        add_warning(warnings,
                    "-W x=%s has no effect: it is recorded, but Capstan does not act on it",
                    *other);
}

/* Tools pass these by habit, so only a value that asks for something gets a warning. What the
 * server only records is an external scheduler's to act on. */
static void warn_if_idle(const struct asker *asker, const struct field *field, const char *value)
{
    GPtrArray *warnings = asker->warnings;

    if (text_equal(field->name, "x") && !asker->has_external_scheduler)
        warn_of_extensions(value, warnings);
    else if (field_inert_reason(field) && !asker->has_external_scheduler)
        add_warning(warnings, "%s=%.100s has no effect: %s", field->typed->name, value,
                    field_inert_reason(field));
    else if (field->typed->flags & ATTRIBUTE_UNCOUNTED)
        add_warning(warnings, "%s=%.100s is not counted: no resources_available.%s is set",
                    field->typed->name, value, field->typed->name);
    else if (text_equal(field->name, "Checkpoint") && !list_contains("n,none,u", value))
        add_warning(warnings, "-c %s has no effect: Capstan takes no checkpoints", value);
}

/* They become arguments of sendmail, which takes a - for an option, and a | or a / for a program
 * or a file. */
static bool check_addresses(const char *list, GError **error)
{
    g_auto(GStrv) addresses = g_strsplit(list, ",", -1);

    for (char **address = addresses; *address; address++)
        if (**address == '-' || !text_is_word(*address, "@.-_+=%'")) {
            refuse(error, PBSE_BADATVAL, "'%.100s' is not a mail address", *address);
            return elaborate(error, "Mail_Users");
        }
    return true;
}

/* Else an operator could read a job's output, or run a program as its owner, who may be a manager.
 */
static bool may_steer(const struct asker *asker, const struct job *job, const char *what,
                      GError **error)
{
    return !job || asker->role >= ROLE_MANAGER || text_equal(asker->caller->user, job->party->user)
        || refuse(error, PBSE_PERM, "Only its owner or a manager may change a job's %s", what);
}

static bool apply_variable(const struct asker *asker, const struct job *job, struct attr given,
                           struct attrs *attributes, GError **error)
{
    const char *name = attrs_member_of(given.name, "Variable_List");

    if (!may_steer(asker, job, "variables", error))
        return false;
    if (job_is_running(job)) {
        refuse(error, PBSE_MODATRRUN, "The variables are fixed once the job has started");
        return elaborate(error, " Variable_List");
    }
    if (!*name || strchr(name, '=')
        || attributes->size + strlen(given.name) + strlen(given.value) > MOST_ATTRIBUTE_BYTES)
        return refuse(error, PBSE_IVALREQ,
                      "'%.100s' cannot be the name of a variable, or too much has been changed",
                      name);
    attrs_set(attributes, given.name, given.value);
    return true;
}

static bool apply_one(const struct asker *asker, const struct job *job, struct attr given,
                      struct attrs *attributes, GError **error)
{
    struct attribute_table table = {job_attributes.object, job_attributes.rows,
                                    job_attributes.count, asker->site_resources};
    g_auto(Field) field = {0};

    if (job && attrs_member_of(given.name, "Variable_List"))
        return apply_variable(asker, job, given, attributes, error);
    if (!field_find(&table, given.name, &field, error)
        || !field_may_be_set_by(&field, asker->role, error) || !may_set_now(&field, job, error))
        return false;
    if (field.typed->flags & ATTRIBUTE_AS_OWNER && !may_steer(asker, job, field.name, error))
        return false;

    g_autofree char *value = field_parse(&field, given.value, error);

    if (!value || (text_equal(field.name, "Mail_Users") && !check_addresses(value, error)))
        return false;
    if (text_equal(field.name, "Hold_Types")
        && !may_replace_holds(asker->role, attrs_get(attributes, field.name) ?: "", value, error))
        return false;
    warn_if_idle(asker, &field, value);
    attrs_set(attributes, field.name, value);
    return true;
}

bool wishes_apply(const struct asker *asker, const struct job *job, const struct attrs *given,
                  struct attrs *attributes, GError **error)
{
    int count = 0;

    if (!demands_make_way(given, attributes, error))
        return false;
    ATTRS_FOREACH (each, given) {
        if (++count > MOST_ATTRIBUTES)
            return refuse(error, PBSE_IVALREQ, "A request may give a job at most %d attributes",
                          MOST_ATTRIBUTES);
        if (!apply_one(asker, job, each, attributes, error))
            return false;
    }
    return true;
}

bool wishes_agree(struct attrs *attributes, GError **error)
{
    if (!attrs_is_true(attributes, "interactive"))
        return true;
    if (attrs_is_true(attributes, "Rerunable")) {
        refuse(error, PBSE_BADATVAL, "An interactive job cannot be run again");
        return elaborate(error, "Rerunable");
    }
    attrs_set(attributes, "Rerunable", "False");
    return true;
}

static void complete_path(struct attrs *attributes, const char *name, const char *id, char stream)
{
    g_autofree char *work_folder =
        g_build_filename("/", attrs_get(attributes, "init_work_dir") ?: "", "/", NULL);
    const char *path = attrs_get(attributes, name) ?: work_folder;
    g_autofree char *host = output_path_host(path);
    g_autofree char *file =
        g_str_has_suffix(path, "/") ? output_default_name(
            attribute_value(&job_attributes, attributes, "Job_Name"), id, stream)
                                    : NULL;

    attrs_setf(attributes, name, "%s:%s%s", host ?: attrs_get(attributes, "submit_host"),
               output_path_file(path), file ?: "");
}

void wishes_complete_paths(struct attrs *attributes, const char *id)
{
    complete_path(attributes, "Output_Path", id, 'o');
    complete_path(attributes, "Error_Path", id, 'e');
}
