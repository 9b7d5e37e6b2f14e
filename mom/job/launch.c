#include "mom/job/launch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "mom/job/environment.h"
#include "mom/job/rights.h"
#include "mom/job/user_path.h"

/* What a shell, and pbs_launch, exit with when they lack permission. */
#define SHELL_CANNOT_RUN 126

static void add_string(GString *list, const char *string)
{
    g_string_append_len(list, string, (gssize)strlen(string) + 1);
}

static void add_variable(GString *list, struct attr variable)
{
    add_string(list, variable.name);
    add_string(list, variable.value);
}

/* Reads a #! line as the kernel would, so that the spool may be mounted noexec. */
static void add_interpreter(GString *list, const struct start_order *order, const char *shell)
{
    g_autofree char *start =
        g_strndup(order->script.script_val ?: "", MIN(order->script.script_len, PATH_MAX));

    start[strcspn(start, "\r\n")] = '\0';

    g_auto(GStrv) words =
        g_strsplit_set(g_str_has_prefix(start, "#!") ? g_strstrip(start + 2) : "", " \t", 2);

    add_string(list, words[0] ?: shell);
    if (words[0] && words[1])
        add_string(list, g_strstrip(words[1]));
}

static bool write_for_user(const struct job *job, const char *name, const void *data, size_t size,
                           GError **error)
{
    g_auto(Fd) file = job_make_file(job, name, 0700, error);

    return file >= 0
        && (write_all(file, data, size)
            || fail_errno(error, "cannot write the job's '%s' to the spool", name));
}

static void add_words(GString *list, const char *line)
{
    g_auto(GStrv) words = text_arguments(line ?: "");

    for (char **word = words; word && *word; word++)
        add_string(list, *word);
}

static void add_command(GString *list, const struct job *job)
{
    const struct start_order *order = &job->spooled.order;
    g_autofree char *script = g_build_filename(job->path, SCRIPT_FILE, NULL);

    add_words(list, job_setting(job, SETTING_JOB_STARTER));
    if (job_is_interactive(job) && !order->script.script_len) {
        add_string(list, job->shell);
        add_string(list, "-i");
        return;
    }
    if (job_attribute(job, "interpreter"))
        add_string(list, job_attribute(job, "interpreter"));
    else
        add_interpreter(list, order, job->shell);
    add_string(list, script);
    add_words(list, job_attribute(job, "job_arguments"));
}

char *launch_input(const struct job *job)
{
    return job_is_interactive(job)
             ? g_strdup("/dev/tty")
             : user_path_expand(job, job_attribute(job, "Input_Path") ?: "/dev/null");
}

/* The format is described in mom/launcher/main.c. */
bool launch_prepare(const struct job *job, GError **error)
{
    const struct start_order *order = &job->spooled.order;
    g_autofree char *commands = program_folder(PROGRAM_COMMAND);
    g_autofree char *input = launch_input(job);
    g_autoptr(GString) list = g_string_new(NULL);
    g_auto(Attrs) fixed = environment_fixed(job);
    g_auto(Attrs) mpi = environment_for_mpi(job);

    add_string(list, job_variable(job, "PATH") ?: "");
    add_string(list, commands);
    add_string(list, input);
    ATTRS_FOREACH (each, &fixed)
        add_variable(list, each);
    /* Some shells drop the names that they could not have made, such as bash's functions. */
    ATTRS_FOREACH (each, &order->environment)
        if (!text_is_word(each.name, "_"))
            add_variable(list, each);
    add_string(list, "");
    ATTRS_FOREACH (each, &mpi)
        add_variable(list, each);
    add_string(list, "");
    add_command(list, job);
    return write_for_user(job, SCRIPT_FILE, order->script.script_val, order->script.script_len,
                          error)
        && write_for_user(job, "launch", list->str, list->len, error);
}

static int make_command_pipe(const char *launcher, const char *file, GError **error)
{
    g_autofree char *quoted_launcher = g_shell_quote(launcher);
    g_autofree char *quoted_file = g_shell_quote(file);
    int ends[2];

    if (!make_pipe(ends, 0, error))
        return -1;
    dprintf(ends[1], "exec %s %s\n", quoted_launcher, quoted_file);
    close(ends[1]);
    return ends[0];
}

bool launch_script(const struct job *job, const struct stream *streams, struct child *script,
                   GError **error)
{
    bool login = job_setting_is_on(
        job, job_is_interactive(job) ? SETTING_LOGIN_INTERACTIVE : SETTING_LOGIN_BATCH, true);
    g_autofree char *launcher = program_path(PROGRAM_HELPER, "pbs_launch");
    g_autofree char *file = g_build_filename(job->path, "launch", NULL);
    g_autofree char *name = g_path_get_basename(job->shell);
    g_autofree char *login_name = g_strconcat("-", name, NULL);
    g_auto(GStrv) environment = environment_for_script(job);
    g_auto(Fd) command = login ? make_command_pipe(launcher, file, error) : -1;
    struct child_plan plan = {
        .program = login ? job->shell : launcher,
        .arguments = login ? (char *[]){login_name, NULL} : (char *[]){launcher, file, NULL},
        .environment = environment,
        .files = {command, streams_file(streams, STREAM_OUTPUT),
                  streams_file(streams, STREAM_ERROR)},
        .noun = login ? "the shell " : NULL,
        .in_job_folder = true,
        .has_terminal = job_is_interactive(job),
    };

    return (!login || command >= 0) && child_start(job, &plan, script, error);
}

int launch_conclude(const struct job *job, struct child *script, int wait_status, char **reason)
{
    g_autofree char *said = child_take_failure(script);
    struct stat launch_file;

    if (WIFSIGNALED(wait_status))
        return child_exit_status(wait_status);
    if (said) {
        *reason = g_steal_pointer(&said);
        return WEXITSTATUS(wait_status) == CHILD_NO_PROGRAM ? JOB_EXIT_NO_SHELL
                                                            : JOB_EXIT_CANNOT_START;
    }
    if (fstatat(job->folder, "launch", &launch_file, 0) == 0 && launch_file.st_size > 0) {
        *reason = g_strdup(
            WEXITSTATUS(wait_status) == SHELL_CANNOT_RUN
                ? "its user cannot reach pbs_launch, or the node's spool"
                : "the login shell ended first: its profile exits, or reads standard input");
        return JOB_EXIT_NO_SHELL;
    }
    return WEXITSTATUS(wait_status);
}
