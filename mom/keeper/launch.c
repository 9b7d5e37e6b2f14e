#include "mom/keeper/launch.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/hostname.h"
#include "lib/base/paths.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "mom/keeper/environment.h"

/* What a shell, and pbs_launch, exit with when they lack permission. */
#define SHELL_CANNOT_RUN 126

/* The child's own exit codes, when it has written to the failure pipe. */
enum {
    CHILD_CANNOT_START = 1,
    CHILD_NO_SHELL
};

/* From Shell_Path_List the entry for this node, else the one for any; else the user's own. An
 * account that cannot log in has nevertheless submitted a job. */
static char *choose_shell(const struct job *job)
{
    g_auto(GStrv) entries = g_strsplit(job_attribute(job, "Shell_Path_List") ?: "", ",", -1);
    const char *own = job->user->shell;
    const char *shell =
        !*own || g_str_has_suffix(own, "/nologin") || g_str_has_suffix(own, "/false") ? "/bin/sh"
                                                                                      : own;

    for (char **entry = entries; *entry; entry++) {
        const char *at = strchr(*entry, '@');

        if (at && hostname_equal(at + 1, job_setting(job, SETTING_NODE)))
            return g_strndup(*entry, (gsize)(at - *entry));
        shell = at ? shell : *entry;
    }
    return g_strdup(shell);
}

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

/* The format is described in launcher.c. */
static bool write_launch_file(const struct job *job, const char *shell, GError **error)
{
    const struct start_order *order = &job->spooled.order;
    g_autofree char *commands = program_folder(PROGRAM_COMMAND);
    g_autofree char *script = g_build_filename(job->path, "script", NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    g_auto(GStrv) arguments = text_arguments(job_attribute(job, "job_arguments") ?: "");

    add_string(list, commands);
    ATTRS_FOREACH (each, &job->spooled.site_environment)
        add_variable(list, each);
    /* Some shells drop the names that they could not have made, such as bash's functions. */
    ATTRS_FOREACH (each, &order->environment)
        if (!text_is_word(each.name, "_"))
            add_variable(list, each);
    add_string(list, "");
    add_interpreter(list, order, shell);
    add_string(list, script);

    for (char **argument = arguments; argument && *argument; argument++)
        add_string(list, *argument);
    return write_for_user(job, "script", order->script.script_val, order->script.script_len, error)
        && write_for_user(job, "launch", list->str, list->len, error);
}

static int make_command_pipe(const struct job *job, GError **error)
{
    g_autofree char *launcher = program_path(PROGRAM_HELPER, "pbs_launch");
    g_autofree char *file = g_build_filename(job->path, "launch", NULL);
    g_autofree char *quoted_launcher = g_shell_quote(launcher);
    g_autofree char *quoted_file = g_shell_quote(file);
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0) {
        fail_errno(error, "cannot make a pipe");
        return -1;
    }
    dprintf(ends[1], "exec %s %s\n", quoted_launcher, quoted_file);
    close(ends[1]);
    return ends[0];
}

static bool limit_process(const struct job *job, GError **error)
{
    static const struct {
        const char *resource;
        int limit;
    } limits[] = {{"pcput", RLIMIT_CPU}, {"file", RLIMIT_FSIZE}, {"pvmem", RLIMIT_AS}};
    int niceness = (int)job_resource(job, "nice");

    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        rlim_t wanted = (rlim_t)job_resource(job, limits[i].resource);
        struct rlimit now;

        if (wanted && getrlimit(limits[i].limit, &now) == 0 && wanted < now.rlim_max
            && setrlimit(limits[i].limit, &(struct rlimit){wanted, wanted}) < 0)
            return fail_errno(error, "cannot apply %s", limits[i].resource);
    }
    return niceness <= getpriority(PRIO_PROCESS, 0) || !niceness
        || setpriority(PRIO_PROCESS, 0, niceness) == 0 || fail_errno(error, "cannot apply nice");
}

/* Like login(1), it makes do with / for a user whose home is not there. */
static bool enter_folder(const struct job *job, GError **error)
{
    const char *asked = job_variable(job, "PBS_O_INITDIR");

    return chdir(asked ?: job->user->home) == 0 || (!asked && chdir("/") == 0)
        || fail_errno(error, "cannot enter %s", asked ?: "/");
}

G_NORETURN static void become_shell(const struct job *job, const struct stream *streams,
                                    const char *shell, char **environment, int command, int failure)
{
    g_autofree char *name = g_path_get_basename(shell);
    char *argv[] = {g_strconcat("-", name, NULL), NULL};
    GError *error = NULL;
    int code = CHILD_CANNOT_START;

    setsid();
    process_reset_signals();
    umask(job_umask(job, 022));
    dup2(command, STDIN_FILENO);
    dup2(streams_file(streams, STREAM_OUTPUT), STDOUT_FILENO);
    dup2(streams_file(streams, STREAM_ERROR), STDERR_FILENO);
    if (job_become_user(job, &error) && enter_folder(job, &error) && limit_process(job, &error)) {
        execve(shell, argv, environment);
        fail_errno(&error, "cannot run the shell %s", shell);
        code = CHILD_NO_SHELL;
    }
    dprintf(failure, "%.2000s", error->message);
    _exit(code);
}

bool launch_script(const struct job *job, const struct stream *streams, const char *cookie,
                   struct launch *launch, GError **error)
{
    g_autofree char *shell = choose_shell(job);
    g_auto(GStrv) environment = environment_prepare(job, shell, cookie, error);
    g_auto(Fd) command =
        environment && write_launch_file(job, shell, error) ? make_command_pipe(job, error) : -1;
    sigset_t all;
    sigset_t before;
    int ends[2];

    if (command < 0)
        return false;
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
        return fail_errno(error, "cannot make a pipe");

    g_auto(Fd) reading = ends[0];
    g_auto(Fd) writing = ends[1];

    /* Until the child has dropped the keeper's handlers, a signal for it has to wait. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);

    pid_t child = fork();

    if (child == 0)
        become_shell(job, streams, shell, environment, command, writing);
    if (child < 0)
        fail_errno(error, "cannot start a process");
    else
        *launch = (struct launch){child, fd_steal(&reading)};
    sigprocmask(SIG_SETMASK, &before, NULL);
    return child > 0;
}

int launch_conclude(const struct job *job, struct launch *launch, int wait_status, char **reason)
{
    g_auto(Fd) failure = fd_steal(&launch->failure);

    g_autoptr(GBytes) said = read_all(failure, 1 << 16);
    struct stat launch_file;

    if (WIFSIGNALED(wait_status))
        return JOB_EXIT_SIGNALLED + WTERMSIG(wait_status);
    if (said && g_bytes_get_size(said)) {
        *reason = g_strdup(g_bytes_get_data(said, NULL));
        return WEXITSTATUS(wait_status) == CHILD_NO_SHELL ? JOB_EXIT_NO_SHELL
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
