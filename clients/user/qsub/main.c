#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/common/job_command.h"
#include "clients/common/job_flags.h"
#include "clients/common/typed_words.h"
#include "clients/common/variables.h"
#include "clients/user/qsub/directives.h"
#include "clients/user/qsub/dry_run.h"
#include "clients/user/qsub/filter.h"
#include "clients/user/qsub/flags.h"
#include "clients/user/qsub/interactive.h"
#include "clients/user/qsub/script.h"
#include "clients/user/qsub/sge_choice.h"
#include "clients/user/qsub/sge_submit.h"
#include "clients/user/qsub/submission.h"
#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

#define EXIT_MIXED_SIZES 4

static void fill_in_defaults(struct attrs *attributes, const char *path, char **words,
                             const char *work_folder)
{
    g_autofree char *command_line = g_strjoinv(" ", words);

    if (!attrs_get(attributes, "Job_Name"))
        attrs_take(attributes, "Job_Name", script_job_name(path));
    attrs_set(attributes, "Output_Path", attrs_get(attributes, "Output_Path") ?: "./");
    attrs_set(attributes, "Error_Path", attrs_get(attributes, "Error_Path") ?: "./");
    job_flags_resolve_paths(attributes, work_folder);
    if (*command_line)
        attrs_setf(attributes, "submit_args", "%.*s", LONGEST_SUBMIT_ARGS, command_line);
}

static int await(struct servers *servers, const char *id, const char *destination)
{
    g_autofree char *at_server =
        g_strconcat(id, destination ? strchr(destination, '@') : NULL, NULL);
    g_auto(object_status) job = {0};

    return request_for_job(servers, at_server, MSG_WAIT, &(struct attrs){0}, &job)
             ?: exit_status_of_job(&job);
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
    g_auto(Servers) servers = {.patience_s = attrs_get(options, "b")
                                               ? patience_given(attrs_get_number(options, "b", 0))
                                               : submission->site->patience_s};
    g_auto(submit_result) result = {0};
    g_auto(object_status) forecast = {0};
    bool dry = attrs_get(options, "dry-run") != NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *queue = NULL;
    struct client *client = servers_split(&servers, attrs_get(options, "q") ?: "", &queue, &error);

    fill_in_defaults(&submission->attributes, path, words, work_folder);

    struct submit_args request = {
        queue, submission->attributes, environment, {(u_int)script->len, script->str}};

    if (!client
        || !(dry ? call_server(client, MSG_DRY_RUN, &request, &forecast, &error)
                 : call_server(client, MSG_SUBMIT, &request, &result, &error))) {
        say_problem(error->code == PBSE_NOSERVER ? "%s" : "submit error (%s)", error->message);
        say_hint(error);
        return exit_status_for(error);
    }
    if (dry) {
        dry_run_report(&forecast);
        return cli_finish(EXIT_SUCCESS);
    }
    if (attrs_get(options, "I"))
        return interactive_attend(client, result.job_id, attrs_get(options, "z"));
    if (!attrs_get(options, "z"))
        puts(result.job_id);

    int status = cli_finish(EXIT_SUCCESS);

    return !status && attrs_get(options, "block")
             ? await(&servers, result.job_id, attrs_get(options, "q"))
             : status;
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

/* PBS Pro runs what follows --, whereas to getopt it may still be a script. */
static bool names_program(const struct arguments *arguments)
{
    return arguments->after_dashes && arguments->after_dashes == arguments->operand_count
        && !arguments_have(arguments, 'x')
        && !(arguments->operand_count == 1
             && (text_equal(arguments->operands[0], "-") || script_is_at(arguments->operands[0])));
}

static void make_interactive(struct submission *submission, const struct arguments *arguments,
                             GString **script)
{
    g_string_free(*script, TRUE);
    *script = attrs_get(&submission->options, "x") ? interactive_command(arguments->operands)
            : names_program(arguments)             ? script_for_command(arguments->operands)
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
static GString *read_script(const struct arguments *arguments, const char *path,
                            struct preview *preview, GError **error)
{
    char start[2] = "";

    if (names_program(arguments))
        return script_for_command(arguments->operands);
    if (arguments_have(arguments, 'x')) {
        g_auto(Fd) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                            ? open(path, O_RDONLY | O_CLOEXEC)
                            : -1;

        return read(file, start, sizeof start) > 0 && *start == '#' ? script_read(path, error)
                                                                    : g_string_new(NULL);
    }
    return !path && arguments_have(arguments, 'I') ? g_string_new(NULL)
                                                   : preview_take(preview, path, error);
}

/* Of several operands, the first that is not the script. */
static const char *stray_word(char *const *operands)
{
    bool script_follows = false;

    for (char *const *later = operands + 1; *later; later++)
        script_follows |= g_file_test(*later, G_FILE_TEST_IS_REGULAR);
    return operands[g_file_test(operands[0], G_FILE_TEST_EXISTS) || !script_follows];
}

static int pbs_qsub(char **argv, struct preview *preview)
{
    g_auto(Arguments) arguments = cli_start_as_meant(&qsub_program, argv);
    bool has_program = names_program(&arguments);
    const char *path =
        has_program || text_equal(arguments.operands[0], "-") ? NULL : arguments.operands[0];
    const char *prefix = arguments_value(&arguments, 'C') ?: g_getenv("PBS_DPREFIX") ?: "#PBS";
    g_auto(GStrv) words =
        arguments_have(&arguments, FLAG_DRY_RUN) ? dry_run_strip(argv + 1) : g_strdupv(argv + 1);
    g_auto(SiteConfig) site = {0};
    g_auto(Submission) submission = {&site};
    g_autoptr(GError) error = NULL;

    if (arguments.operand_count > 1 && !has_program && !arguments_have(&arguments, 'x'))
        cli_misuse(&qsub_program,
                   "unexpected argument '%s': a job has one script, and -F gives it arguments",
                   stray_word(arguments.operands));

    g_autoptr(GString) script = read_script(&arguments, path, preview, &error);

    /* Were the command line Grid Engine's too, it would not have come here. */
    if (script && !has_program && !arguments_have_any(&arguments, "CIx") && sge_is_in(script))
        return sge_refuse_words(argv + 1);
    if (!script || !site_config_read(&site, &error))
        return report(error, EXIT_FAILURE);
    if (!filter_script(site.filter, words, script))
        return EXIT_FAILURE;
    if (!directives_scan(&qsub_program, script, prefix, submission_take_directive, &submission,
                         &error)
        || !submission_take_command_line(&submission, &arguments, &error)
        || !(arguments_have(&arguments, FLAG_NO_DEFAULTS)
             || submission_take_defaults(&submission, &qsub_program, &error))
        || !submission_settle(&submission, &error))
        return report(error, EXIT_USAGE);
    if (attrs_get(&submission.options, "x")
        && !(attrs_get(&submission.options, "I") && path && *path))
        cli_misuse(&qsub_program, "-x needs -I, and a command");
    if (attrs_get(&submission.options, "I") && attrs_get(&submission.attributes, "submit_token"))
        cli_misuse(&qsub_program, "--token cannot be used with -I: the job ends with its qsub");
    if (!has_one_size(&submission.attributes, &error))
        return report(error, EXIT_MIXED_SIZES);
    if (attrs_get(&submission.options, "I"))
        make_interactive(&submission, &arguments, &script);
    return submit(&submission, script, path, words);
}

int main(int argc, char **argv)
{
    char **words = argv + (argc > 0);
    g_auto(Preview) preview = {0};

    g_set_prgname(qsub_program.name);
    return sge_is_meant(words, &preview) ? sge_qsub(words, &preview) : pbs_qsub(argv, &preview);
}
