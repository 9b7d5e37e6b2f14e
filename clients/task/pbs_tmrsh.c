#include <unistd.h>

#include "clients/task/runner.h"
#include "lib/base/account.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/hostname.h"
#include "lib/base/say.h"

static const struct program program = {
    "pbs_tmrsh",
    "[-n] [-l USER] [USER@]HOST COMMAND...",
    "Run a shell command on one of this job's nodes, as rsh would, and exit with its status.",
    (const struct flag[]){
        {'l', "USER", "the user to run as, which must be you"},
        {'n', NULL, "give the command no input"},
        {'o', "OPTION", "as for ssh: an option of the connection, and none is made"},
        {'p', "PORT", "as for ssh: the port, and none is used"},
        {'q', NULL, "as for ssh: be quiet, which it always is"},
        {'T', NULL, "as for ssh: no terminal, and there never is one"},
        {'x', NULL, "as for ssh: no X11, and there never is any"},
        {0},
    },
    .runs_command = true,
};

static void on_room(void *context)
{
}

static void on_end(void *exit_status, unsigned slot, int status, const GError *error)
{
    if (error)
        say_error(error);
    *(int *)exit_status = error ? EXIT_TASK_LOST : task_shell_status(status);
}

static bool is_caller(const char *user, GError **error)
{
    uid_t uid;

    return !user || (parse_user(user, &uid) && uid == getuid())
        || fail(error, PBSE_BADUSER, "a task runs as the job's user, and not as %s", user);
}

static bool find_node(const struct inside *inside, const char *host, unsigned *node, GError **error)
{
    if (layout_find(inside->layout, host, node))
        return true;
    *node = (unsigned)inside->location.own.node;
    if (hostname_is_local(host))
        return true;
    fail(error, PBSE_BADHOST, "%s is not one of the nodes of job %s", host,
         inside->location.run.job_id);
    return explain(error, "$PBS_NODEFILE lists them");
}

/* The command gets our environment, so that it finds what a module has put on the paths. */
static bool start(struct runner *runner, const char *host, char **words, bool with_input,
                  GError **error)
{
    const struct inside *inside = runner_inside(runner);
    unsigned node;

    if (!find_node(inside, host, &node, error))
        return false;

    g_auto(GStrv) variables = g_environ_unsetenv(g_get_environ(), "PWD");
    g_auto(Attrs) details = spawn_details(inside->layout->first_slots[node], NULL, variables);

    attrs_take(&details, SPAWN_COMMAND, g_strjoinv(" ", words));
    attrs_set(&details, SPAWN_INPUT, with_input ? "True" : NULL);
    attrs_set(&details, SPAWN_OUTPUT, "True");
    return runner_spawn(runner, &details, error);
}

/* rsh takes its options on either side of the host. */
int main(int argc, char **argv)
{
    static const struct runner_handlers handlers = {on_room, on_end};
    g_auto(Arguments) before = cli_start(&program, argv);
    g_auto(Arguments) after = cli_start(&program, before.operands);
    const char *user = arguments_value(&after, 'l') ?: arguments_value(&before, 'l');
    bool with_input = !arguments_have(&before, 'n') && !arguments_have(&after, 'n');
    g_autoptr(GError) error = NULL;
    int status = EXIT_TASK_LOST;

    if (!after.operand_count)
        cli_misuse(&program, "a host and a command are needed");

    const char *at = strrchr(before.operands[0], '@');
    g_autofree char *named =
        at ? g_strndup(before.operands[0], (gsize)(at - before.operands[0])) : NULL;
    g_autoptr(Runner) runner =
        is_caller(named ?: user, &error) ? runner_open(&handlers, &status, &error) : NULL;

    if (runner
        && start(runner, at ? at + 1 : before.operands[0], after.operands, with_input, &error))
        return runner_run(runner) ?: status;
    say_error(error);
    return EXIT_TASK_LOST;
}
