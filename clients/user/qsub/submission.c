#include "clients/user/qsub/submission.h"

#include <unistd.h>

#include "clients/common/dialect.h"
#include "clients/common/job_flags.h"
#include "clients/common/more_attributes.h"
#include "clients/common/variables.h"
#include "clients/user/qsub/directives.h"
#include "clients/user/qsub/request_files.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/request.h"

/* What a size replaces. */
#define WHOLE_SIZE                                                                                 \
    "Resource_List.nodes,Resource_List.select,Resource_List.ncpus,Resource_List.procs,"            \
    "Resource_List.slots,Resource_List.pe,Resource_List.ppn,Resource_List.pe_slots"

static const struct {
    int key;
    struct attr sets;
} switches[] = {
    {'f', {"fault_tolerant", "True"}},
    {'h', {"Hold_Types", "u"}},
    {'n', {"node_exclusive", "True"}},
};

static bool refuse_value(const struct given_flag *flag, const char *wanted, GError **error)
{
    fail(error, PBSE_IVALREQ, "illegal -%c value", flag->key);
    return explain(error, "'%s' is not %s", flag->value, wanted);
}

static bool set_option(struct submission *submission, int key, const char *value)
{
    attrs_set(&submission->options, (char[]){(char)key, '\0'}, value);
    return true;
}

static bool take_folder(struct submission *submission, const struct given_flag *flag,
                        GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *given = job_flags_absolute_path(flag->value, here);
    g_autofree char *folder = g_canonicalize_filename(given, NULL);

    return submission->site->trusts_folders
                || (g_file_test(folder, G_FILE_TEST_IS_DIR) && access(folder, X_OK) == 0)
             ? set_option(submission, flag->key, folder)
             : refuse_value(flag, "a folder that you can enter", error);
}

static bool take_token(struct submission *submission, const char *token, GError **error)
{
    if (!*token || text_has_controls(token)) {
        fail(error, PBSE_IVALREQ, "illegal --token value");
        return explain(error, "A token is one line of text, and is not empty");
    }
    attrs_set(&submission->attributes, "submit_token", token);
    return true;
}

static bool take_flag(struct submission *submission, const struct given_flag *flag, GError **error)
{
    g_autofree char *value = flag->value ? job_flag_value(flag) : g_strdup("");
    int64_t seconds;

    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (switches[i].key == flag->key) {
            attrs_set(&submission->attributes, switches[i].sets.name, switches[i].sets.value);
            return true;
        }
    if (flag->key == FLAG_DRY_RUN) {
        attrs_set(&submission->options, "dry-run", "");
        return true;
    }
    if (flag->key == FLAG_TOKEN)
        return take_token(submission, value, error);
    if (flag->key == FLAG_NO_DEFAULTS)
        return true;
    if (flag->key == 'v')
        return variables_parse(&submission->variables, value, error);
    if (strchr("dw", flag->key))
        return take_folder(submission, flag, error);
    if (flag->key == 'b' && !parse_integer(value, 0, G_MAXINT32, &seconds))
        return refuse_value(flag, "a number of seconds", error);
    if (strchr("bCIqVxz", flag->key))
        return set_option(submission, flag->key, value);
    return job_flag_apply(&submission->attributes, flag, error)
        || (flag->key == 'r' && elaborate(error, " (y/n)"));
}

/* Sets again what was set before, but for the lists that add up. */
static void restore(struct attrs *now, const struct attrs *before)
{
    ATTRS_FOREACH (each, before)
        if (!list_contains(ADDITIVE_ATTRIBUTES, each.name))
            attrs_set(now, each.name, each.value);
}

static bool take_unless_said(struct submission *submission, const struct given_flag *flag,
                             GError **error)
{
    g_auto(Submission) before = {.attributes = attrs_copy(&submission->attributes),
                                 .options = attrs_copy(&submission->options)};

    if (!take_flag(submission, flag, error))
        return false;
    restore(&submission->attributes, &before.attributes);
    restore(&submission->options, &before.options);
    return true;
}

bool submission_take_directive(void *submission, const struct arguments *arguments, GError **error)
{
    for (guint i = 0; i < arguments->flags->len; i++)
        if (!(dialect_is_pro() ? take_unless_said : take_flag)(submission,
                                                               arguments_flag(arguments, i), error))
            return false;
    return true;
}

/* Takes the attributes that are named in a list out of the others. */
static struct attrs set_aside(struct attrs *attributes, const char *names)
{
    struct attrs aside = {0};

    ATTRS_FOREACH (each, attributes)
        if (list_contains(names, each.name))
            attrs_append(&aside, each.name, each.value);
    ATTRS_FOREACH (each, &aside)
        attrs_set(attributes, each.name, NULL);
    return aside;
}

static void fill_in(struct attrs *attributes, const struct attrs *fallbacks)
{
    ATTRS_FOREACH (each, fallbacks)
        if (!attrs_get(attributes, each.name))
            attrs_set(attributes, each.name, each.value);
}

/* PBS Pro's -W block and TORQUE's -W interactive are orders to qsub, not to the server. */
static void take_own_attributes(struct submission *submission)
{
    g_auto(Attrs) own = set_aside(&submission->attributes, "block,interactive");

    if (attrs_is_true(&own, "block"))
        attrs_set(&submission->options, "block", "");
    if (attrs_is_true(&own, "interactive"))
        set_option(submission, 'I', "");
}

bool submission_settle(struct submission *submission, GError **error)
{
    struct attrs *attributes = &submission->attributes;

    take_own_attributes(submission);
    if (!attrs_get(&submission->options, "I"))
        fill_in(attributes, &submission->site->defaults);
    if (resource_asked(attributes, "ppn") && !job_sizes_given(attributes))
        attrs_set(attributes, "Resource_List.nodes", "1");
    if (!attrs_get(attributes, "max_run_subjobs") || attrs_get(attributes, "job_array_request"))
        return job_flags_settle(attributes, error);
    fail(error, PBSE_IVALREQ, "illegal -W value");
    return explain(error, "max_run_subjobs is for an array, which -J or -t asks for");
}

/* Its size replaces the script's, however each is spelt, and so does each of its lists. */
bool submission_take_command_line(struct submission *submission, const struct arguments *arguments,
                                  GError **error)
{
    struct attrs *attributes = &submission->attributes;
    g_auto(Attrs) size = set_aside(attributes, WHOLE_SIZE);
    g_auto(Attrs) lists = set_aside(attributes, ADDITIVE_ATTRIBUTES);

    for (guint i = 0; i < arguments->flags->len; i++)
        if (!take_flag(submission, arguments_flag(arguments, i), error))
            return false;
    if (!job_sizes_given(attributes))
        fill_in(attributes, &size);
    fill_in(attributes, &lists);
    return true;
}

struct defaults {
    const struct program *program;
    struct submission said;
};

static bool take_default_line(void *context, const char *line, const char *place, GError **error)
{
    struct defaults *defaults = context;
    g_auto(Arguments) arguments = {0};

    return directive_parse(defaults->program, line, &arguments, error)
        && submission_take_directive(&defaults->said, &arguments, error);
}

/* What only a batch job can have is no default for an interactive one. */
static void fall_back_on(struct submission *submission, struct submission *lower)
{
    g_auto(Attrs) unwanted =
        set_aside(&lower->attributes, attrs_get(&submission->options, "I") ? "Rerunable" : "");
    g_auto(Attrs) size = set_aside(&lower->attributes, WHOLE_SIZE);

    if (!job_sizes_given(&submission->attributes))
        fill_in(&submission->attributes, &size);
    fill_in(&submission->attributes, &lower->attributes);
    fill_in(&submission->variables, &lower->variables);
    fill_in(&submission->options, &lower->options);
}

bool submission_take_defaults(struct submission *submission, const struct program *program,
                              GError **error)
{
    g_auto(GStrv) paths = request_files("pbs_request", NULL);
    bool taken = true;

    for (guint i = g_strv_length(paths); taken && i-- > 0;) {
        struct defaults defaults = {program, {submission->site}};

        taken = request_file_read(paths[i], take_default_line, &defaults, error);
        fall_back_on(submission, &defaults.said);
        submission_clear(&defaults.said);
    }
    return taken;
}

void submission_clear(struct submission *submission)
{
    attrs_clear(&submission->attributes);
    attrs_clear(&submission->variables);
    attrs_clear(&submission->options);
}
