#include <editline/readline.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "clients/admin/qmgr/execute.h"
#include "lib/base/cli.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

static const struct program program = {
    "qmgr",
    "[-aenz] [-c STATEMENTS]... [SERVER]...",
    "Configure the server, its queues and its nodes. Try: qmgr -c help",
    (const struct flag[]){
        {'a', NULL, "stop at the first error"},
        {'c', "STATEMENTS", "carry these out, instead of reading standard input"},
        {'e', NULL, "echo each statement"},
        {'n', NULL, "only check the syntax"},
        {'z', NULL, "print no error messages"},
        {0},
    },
};

static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal)
{
    interrupted = 1;
}

/* Ctrl-C abandons the line that is being typed. At other times it ends qmgr. */
static char *prompt_for_line(const char *prompt)
{
    interrupted = 0;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);

    char *line = readline(prompt);

    signal(SIGINT, SIG_DFL);
    if (line || !interrupted)
        return line;
    putchar('\n');
    return g_strdup("");
}

static char *read_line(struct manager *manager, bool continued)
{
    g_autofree char *line = NULL;

    fflush(stdout);
    if (manager->interactive)
        return prompt_for_line(continued ? "> " : "Qmgr: ");

    ssize_t length = getline(&line, &(size_t){0}, stdin);

    if (length > 0 && strlen(line) != (size_t)length) {
        say_problem(
            "the input is not plain text; if it was saved as UTF-16, save it again as UTF-8");
        manager->cut_short = true;
        return NULL;
    }
    return length < 0 ? NULL : g_strdup(line + text_bom_length(line));
}

/* A line, joined with those that a backslash at its end brings. NULL at the end of the input. */
static char *read_statements(struct manager *manager)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (bool continued = false;; continued = true) {
        g_autofree char *line = read_line(manager, continued);

        if (!line)
            return continued ? g_strdup(text->str) : NULL;
        g_string_append(text, g_strchomp(line));
        if (!g_str_has_suffix(line, "\\"))
            return g_strdup(text->str);
        g_string_truncate(text, text->len - 1);
    }
}

static void execute_input(struct manager *manager)
{
    manager->interactive = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (manager->interactive)
        setlocale(LC_CTYPE, "");
    for (char *line; !manager->done && (line = read_statements(manager)); g_free(line)) {
        if (manager->interactive && *line)
            add_history(line);
        manager_execute(manager, line);
    }
    if (manager->interactive && !manager->done)
        putchar('\n');
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Manager) manager = {
        .stop_at_error = arguments_have(&arguments, 'a'),
        .echo = arguments_have(&arguments, 'e'),
        .check_only = arguments_have(&arguments, 'n'),
        .quiet = arguments_have(&arguments, 'z'),
    };

    if (arguments.operand_count)
        manager.active[OBJECT_SERVER] = g_ptr_array_new();
    for (char **server = arguments.operands; *server; server++)
        g_ptr_array_add(manager.active[OBJECT_SERVER], *server);
    for (guint i = 0; i < arguments.flags->len; i++)
        if (arguments_flag(&arguments, i)->key == 'c')
            manager_execute(&manager, arguments_flag(&arguments, i)->value);
    if (!arguments_have(&arguments, 'c'))
        execute_input(&manager);
    /* As in TORQUE, a refused statement of a script is passed over: sites load their dumps onto
     * servers that have some of the queues already. */
    bool strict = arguments_have_any(&arguments, "acn");

    return cli_finish((manager.failed && strict) || manager.cut_short ? EXIT_USAGE : EXIT_SUCCESS);
}
