#include <stdio.h>

#include "clients/admin/qconf/actions.h"
#include "lib/base/cli.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

#define ONE_VALUE "queue|pe KEY VALUE NAMES"

static const struct program program = {
    "qconf",
    "OPTION...",
    "Manage parallel environments, managers and operators, as in Grid Engine.",
    (const struct flag[]){{0}},
};

static const struct option {
    const char *name;
    const char *operands; /* a word for each */
    const char *help;
    action *act;
    const char *subject;
    enum change_kind change;
} options[] = {
    {"-ap", "NAME", "add a parallel environment, with $EDITOR", pe_add},
    {"-Ap", "FILE", "add one from a file", pe_add_from_file},
    {"-mp", "NAME", "change one, with $EDITOR", pe_modify},
    {"-Mp", "FILE", "replace one from a file", pe_modify_from_file},
    {"-dp", "NAME", "delete one", pe_delete},
    {"-sp", "NAME", "show one", pe_show},
    {"-spl", "", "list them", pe_list},
    {"-am", "USERS", "add managers", role_add, "manager", CHANGE_ADD},
    {"-dm", "USERS", "remove managers", role_delete, "manager", CHANGE_REMOVE},
    {"-sm", "", "list the managers", role_list, "manager"},
    {"-ao", "USERS", "add operators", role_add, "operator", CHANGE_ADD},
    {"-do", "USERS", "remove operators", role_delete, "operator", CHANGE_REMOVE},
    {"-so", "", "list the operators", role_list, "operator"},
    {"-sql", "", "list the queues", queue_list},
    {"-sel", "", "list the nodes", node_list},
    {"-aattr", ONE_VALUE, "add to a list, such as pe_list", attribute_change, NULL, CHANGE_ADD},
    {"-dattr", ONE_VALUE, "remove from a list", attribute_change, NULL, CHANGE_REMOVE},
    {"-mattr", ONE_VALUE, "set an attribute", attribute_change, NULL, CHANGE_SET},
    {"-rattr", ONE_VALUE, "the same", attribute_change, NULL, CHANGE_SET},
};

static int print_help(void)
{
    printf("usage: %s %s\n\n%s\n\n", program.name, program.synopsis, program.summary);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *form = g_strjoin(" ", options[i].name, options[i].operands, NULL);

        printf("  %-32s %s\n", form, options[i].help);
    }
    printf("  %-32s %s\n", "--help", "show this help");
    printf("  %-32s %s\n", "--version", "show the version");
    printf("\nSee also: man qconf\n");
    return cli_finish(EXIT_SUCCESS);
}

/* Moves `words` past the option and its operands. Exits for a mistake, --help and --version. */
static const struct option *take_option(char ***words)
{
    const char *word = *(*words)++;
    const struct option *option = options;

    if (list_contains("-help,--help", word))
        exit(print_help());
    if (text_equal(word, "--version"))
        cli_start_with(&program, (char *[]){"--version", NULL});
    while (option < options + G_N_ELEMENTS(options) && !text_equal(option->name, word))
        option++;
    if (option == options + G_N_ELEMENTS(options))
        cli_misuse(&program,
                   "invalid option argument \"%s\"; qconf --help lists those that there are, and "
                   "qmgr sets the rest",
                   word);

    g_auto(GStrv) operands = text_words(option->operands);

    if (g_strv_length(*words) < g_strv_length(operands))
        cli_misuse(&program, "%s needs %s", word, option->operands);
    *words += g_strv_length(operands);
    return option;
}

int main(int argc, char **argv)
{
    g_auto(Servers) servers = {0};
    g_autoptr(GError) error = NULL;

    g_set_prgname(program.name);
    if (argc < 2)
        cli_misuse(&program, "no option is given");
    /* Nothing is done for a command line that has a mistake further on. */
    for (char **words = argv + 1; *words;)
        take_option(&words);

    struct client *client = servers_get(&servers, NULL, &error);

    for (char **words = argv + 1; *words && !error;) {
        char **operands = words + 1;
        const struct option *option = take_option(&words);

        option->act(&(struct task){client, operands, option->subject, option->change}, &error);
    }
    if (error) {
        fflush(stdout);
        say("%s", error->message);
        say_hint(error);
    }
    return cli_finish(error ? EXIT_FAILURE : EXIT_SUCCESS);
}
