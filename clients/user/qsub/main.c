#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/common/job_flags.h"
#include "clients/common/servers.h"
#include "clients/common/variables.h"
#include "clients/user/qsub/interactive.h"
#include "clients/user/qsub/script.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

#define EXIT_MIXED_SIZES 4
#define LONGEST_SUBMIT_ARGS 4096

static const struct program program = {
    "qsub",
    "[OPTION]... [SCRIPT]\n-I [OPTION]... [SCRIPT | -x COMMAND...]",
    "Submit a script as a job, and print its id. Options may also be given on #PBS lines in the "
    "script.",
    (const struct flag[]){
        JOB_FLAGS,
        {'b', "SECONDS", "how long to keep trying a server that is down"},
        {'C', "PREFIX", "what starts a directive (default: #PBS)"},
        {'d', "FOLDER", "where the job starts (default: the home directory)"},
        {'f', NULL, "go on if a node other than the first is restarted"},
        {'F', "ARGUMENTS", "arguments for the script"},
        {'h', NULL, "hold the job until qrls releases it"},
        {'I', NULL, "run a shell on this terminal instead; a script gives only its directives"},
        {'J', "RANGE", "an array, as in PBS Pro; see -t"},
        {'q', "QUEUE[@SERVER]", "the queue"},
        {'u', "USER", "the user to run as, which must be you"},
        {'v', "VARIABLES", "pass NAME=VALUE,NAME,... to the job"},
        {'V', NULL, "pass the whole environment to the job"},
        {'w', "FOLDER", "the job's PBS_O_WORKDIR"},
        {'x', NULL, "with -I, run the command that follows instead of a shell"},
        {'z', NULL, "do not print the id"},
        {'D', "FOLDER", .lacks = "chroot for jobs"},
        {'L', "TASKS", .lacks = "NUMA task requests"},
        {'n', NULL, .lacks = "exclusive nodes; ask for all of a node's CPUs with ppn"},
        {'X', NULL, .lacks = "X11 forwarding"},
        {0},
    },
};

struct submission {
    struct attrs attributes;
    struct attrs variables;
    struct attrs options; /* the flags that set no attribute, by their letters */
};

static void submission_clear(struct submission *submission)
{
    attrs_clear(&submission->attributes);
    attrs_clear(&submission->variables);
    attrs_clear(&submission->options);
}

typedef struct submission Submission;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Submission, submission_clear)

static bool take_option(struct submission *submission, const struct given_flag *flag,
                        GError **error)
{
    g_autofree char *here = strchr("dw", flag->key) ? g_get_current_dir() : NULL;
    g_autofree char *given = here ? job_flags_absolute_path(flag->value, here) : NULL;
    g_autofree char *folder = here ? g_canonicalize_filename(given, NULL) : NULL;
    int64_t seconds;
    bool bad_folder =
        folder && !(g_file_test(folder, G_FILE_TEST_IS_DIR) && access(folder, X_OK) == 0);
    bool bad_number = flag->key == 'b' && !parse_integer(flag->value, 0, G_MAXINT32, &seconds);

    attrs_set(&submission->options, (char[]){(char)flag->key, '\0'}, folder ?: flag->value ?: "");
    if (!bad_folder && !bad_number)
        return true;
    fail(error, PBSE_IVALREQ, "illegal -%c value", flag->key);
    return explain(error, "'%s' is not a %s", flag->value,
                   bad_folder ? "folder that you can enter" : "number of seconds");
}

static bool take_flag(struct submission *submission, const struct given_flag *flag, GError **error)
{
    if (flag->key == 'v')
        return variables_parse(&submission->variables, flag->value, error);
    if (flag->key == 'h' || flag->key == 'f') {
        attrs_set(&submission->attributes, flag->key == 'h' ? "Hold_Types" : "fault_tolerant",
                  flag->key == 'h' ? "u" : "True");
        return true;
    }
    if (strchr("bCdIqVwxz", flag->key))
        return take_option(submission, flag, error);
    return job_flag_apply(&submission->attributes, flag, error)
        || (flag->key == 'r' && elaborate(error, " (y/n)"));
}

static bool take_flags(struct submission *submission, const struct arguments *arguments,
                       GError **error)
{
    for (guint i = 0; i < arguments->flags->len; i++)
        if (!take_flag(submission, arguments_flag(arguments, i), error))
            return false;
    return true;
}

static bool take_directive(void *submission, char **words, GError **error)
{
    g_auto(Arguments) arguments = {0};

    if (!cli_parse(&program, words, &arguments, error))
        return false;
    if (arguments.operand_count)
        return fail(error, PBSE_IVALREQ,
                    "'%s' in a directive is neither an option nor an option's value",
                    arguments.operands[0]);
    for (guint i = 0; i < arguments.flags->len; i++)
        if (arguments_flag(&arguments, i)->key == 'C'
            || arguments_flag(&arguments, i)->key >= FLAG_LONG_ONLY)
            return fail(error, PBSE_IVALREQ, "that option cannot be given in a directive");
    return take_flags(submission, &arguments, error);
}

/* The command line wins over the script. Its size replaces the script's, however each is spelt. */
static bool take_command_line(struct submission *submission, const struct arguments *arguments,
                              GError **error)
{
    static const char *const sizes[] = {"Resource_List.nodes", "Resource_List.ncpus",
                                        "Resource_List.procs"};
    static const char *const lists[] = {"depend", "stagein", "stageout"};
    g_auto(Attrs) listed = {0};
    g_auto(Attrs) scripted = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        attrs_set(&scripted, sizes[i], attrs_get(&submission->attributes, sizes[i]));
        attrs_set(&submission->attributes, sizes[i], NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        attrs_set(&listed, lists[i], attrs_get(&submission->attributes, lists[i]));
        attrs_set(&submission->attributes, lists[i], NULL);
    }
    if (!take_flags(submission, arguments, error))
        return false;
    ATTRS_FOREACH (each, &listed)
        if (!attrs_get(&submission->attributes, each.name))
            attrs_set(&submission->attributes, each.name, each.value);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (attrs_get(&submission->attributes, sizes[i]))
            return true;
    attrs_merge(&submission->attributes, &scripted);
    return true;
}

static char *name_after(const char *path)
{
    char *name = g_path_get_basename(path ?: "STDIN");

    for (char *at = name; *at; at++)
        if (*at == ' ' || g_ascii_iscntrl(*at))
            *at = '_';
    return name;
}

static void fill_in_defaults(struct attrs *attributes, const char *path, char **words,
                             const char *work_folder)
{
    g_autofree char *command_line = g_strjoinv(" ", words);

    if (!attrs_get(attributes, "Job_Name"))
        attrs_take(attributes, "Job_Name", name_after(path));
    attrs_set(attributes, "Output_Path", attrs_get(attributes, "Output_Path") ?: "./");
    attrs_set(attributes, "Error_Path", attrs_get(attributes, "Error_Path") ?: "./");
    job_flags_settle(attributes);
    job_flags_resolve_paths(attributes, work_folder);
    if (*command_line)
        attrs_setf(attributes, "submit_args", "%.*s", LONGEST_SUBMIT_ARGS, command_line);
}

static int submit(struct submission *submission, const GString *script, const char *path,
                  char **words)
{
    const struct attrs *options = &submission->options;
    const char *start_folder = attrs_get(options, "d");
    g_autofree char *work_folder =
        g_strdup(attrs_get(options, "w") ?: start_folder) ?: g_get_current_dir();
    g_auto(Attrs) environment = variables_gather(&submission->variables, attrs_get(options, "V"),
                                                 work_folder, start_folder);
    g_auto(Servers) servers = {.patience_s = (int)attrs_get_number(options, "b", 0)};
    g_auto(submit_result) result = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *queue = NULL;
    struct client *client = servers_split(&servers, attrs_get(options, "q") ?: "", &queue, &error);

    fill_in_defaults(&submission->attributes, path, words, work_folder);

    struct submit_args request = {
        queue, submission->attributes, environment, {(u_int)script->len, script->str}};

    if (!client || !call_server(client, MSG_SUBMIT, &request, &result, &error)) {
        say_problem(error->code == PBSE_NOSERVER ? "%s" : "submit error (%s)", error->message);
        say_hint(error);
        return exit_status_for(error);
    }
    if (attrs_get(options, "I"))
        return interactive_attend(client, result.job_id, attrs_get(options, "z"));
    if (!attrs_get(options, "z"))
        puts(result.job_id);
    return cli_finish(EXIT_SUCCESS);
}

static bool has_one_size(const struct attrs *attributes, GError **error)
{
    if (!attrs_get(attributes, "Resource_List.nodes")
        || !attrs_get(attributes, "Resource_List.ncpus"))
        return true;
    fail(error, PBSE_BADATVAL, "Jobs may not mix -l nodes with -l size or -l ncpus");
    return explain(error, "ncpus=N is the same as nodes=1:ppn=N. Give one or the other");
}

static int report(const GError *error, int status)
{
    say_error(error);
    return status;
}

static void make_interactive(struct submission *submission, const struct arguments *arguments,
                             GString **script)
{
    g_string_free(*script, TRUE);
    *script = attrs_get(&submission->options, "x") ? interactive_command(arguments->operands)
                                                   : g_string_new(NULL);
    if (arguments_have_any(arguments, "eojk"))
        say_warning(
            "-e, -o, -j and -k have no effect with -I: the job's output comes to this terminal");
    attrs_set(&submission->attributes, "interactive", "True");
    attrs_set(&submission->attributes, "Output_Path", "/dev/null");
    attrs_set(&submission->attributes, "Error_Path", "/dev/null");
    if (!attrs_get(&submission->variables, "TERM"))
        attrs_set(&submission->variables, "TERM", g_getenv("TERM"));
    fd_fill_standard();
}

/* With -x the operands are a command, whose first word has directives only if it is a script. */
static GString *read_script(const struct arguments *arguments, const char *path, GError **error)
{
    char start[2] = "";

    if (arguments_have(arguments, 'x')) {
        g_auto(Fd) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                            ? open(path, O_RDONLY | O_CLOEXEC)
                            : -1;

        return read(file, start, sizeof start) > 0 && *start == '#' ? script_read(path, error)
                                                                    : g_string_new(NULL);
    }
    return !path && arguments_have(arguments, 'I') ? g_string_new(NULL) : script_read(path, error);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    const char *path = text_equal(arguments.operands[0], "-") ? NULL : arguments.operands[0];
    const char *prefix = arguments_value(&arguments, 'C') ?: g_getenv("PBS_DPREFIX") ?: "#PBS";
    g_auto(Submission) submission = {0};
    g_autoptr(GError) error = NULL;

    if (arguments.operand_count > 1 && !arguments_have(&arguments, 'x'))
        cli_misuse(&program,
                   "unexpected argument '%s': a job has one script, and -F gives it arguments",
                   arguments.operands[1]);

    g_autoptr(GString) script = read_script(&arguments, path, &error);

    if (!script)
        return report(error, EXIT_FAILURE);
    if (!script_scan_directives(script, prefix, take_directive, &submission, &error)
        || !take_command_line(&submission, &arguments, &error))
        return report(error, EXIT_USAGE);
    if (attrs_get(&submission.options, "x")
        && !(attrs_get(&submission.options, "I") && path && *path))
        cli_misuse(&program, "-x needs -I, and a command");
    if (!has_one_size(&submission.attributes, &error))
        return report(error, EXIT_MIXED_SIZES);
    if (attrs_get(&submission.options, "I"))
        make_interactive(&submission, &arguments, &script);
    return submit(&submission, script, path, argv + 1);
}
