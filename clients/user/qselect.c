#include <stdio.h>
#include <string.h>
#include <time.h>

#include "clients/common/servers.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/units.h"
#include "lib/client/conditions.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qselect",
    "[OPTION]...",
    "Print the ids of the jobs that match every option. OP is .eq., .ne., .ge., .gt., .le. or .lt.",
    (const struct flag[]){
        {'a', "[OP]DATE", "by start time, as [[[[CC]YY]MM]DD]hhmm[.SS]"},
        {'A', "ACCOUNT", "by account"},
        {'h', "HOLDS", "by holds, or n for none"},
        {'J', NULL, "print an array's own id, and not those of its tasks"},
        {'l', "NAME OP VALUE", "by resources, as in walltime.gt.1:00:00,nodect=2"},
        {'N', "NAME", "by name"},
        {'p', "[OP]PRIORITY", "by priority"},
        {'q', "QUEUE[@SERVER]", "by queue"},
        {'r', "y|n", "by whether they may be run again"},
        {'s', "STATES", "by state: any of the letters QHWRSEC"},
        {'u', "USERS", "by owner"},
        {0},
    },
};

/* Moves past an operator, if the text starts with one. */
static enum comparison take_operator(const char **text)
{
    static const char *const operators[] = {
        [COMPARE_EQ] = ".eq.", [COMPARE_NE] = ".ne.", [COMPARE_GE] = ".ge.",
        [COMPARE_GT] = ".gt.", [COMPARE_LE] = ".le.", [COMPARE_LT] = ".lt.",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (g_str_has_prefix(*text, operators[i])) {
            *text += strlen(operators[i]);
            return (enum comparison)i;
        }
    *text += **text == '=';
    return COMPARE_EQ;
}

static bool add_resources(GArray *conditions, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);

    for (char **item = items; *item; item++) {
        const char *rest = *item + strcspn(*item, ".=");
        g_autofree char *name = g_strdup_printf("Resource_List.%.*s", (int)(rest - *item), *item);
        enum comparison test = take_operator(&rest);

        if (!conditions_add(conditions, name, test, rest))
            return false;
    }
    return true;
}

static bool add_flag(GArray *conditions, int key, const char *value)
{
    enum comparison test = key == 'a' || key == 'p' ? take_operator(&value) : COMPARE_EQ;
    g_autofree char *text = NULL;
    int64_t when;

    switch (key) {
    case 'a':
        return parse_date(value, time(NULL), &when)
            && conditions_add(conditions, "Execution_Time", test,
                              text = g_strdup_printf("%" G_GINT64_FORMAT, when));
    case 'A':
        return conditions_add(conditions, "Account_Name", test, value);
    case 'h':
        return conditions_add(conditions, "Hold_Types", test, value);
    case 'l':
        return add_resources(conditions, value);
    case 'N':
        return conditions_add(conditions, "Job_Name", test, value);
    case 'p':
        return conditions_add(conditions, "Priority", test, value);
    case 'r':
        return conditions_add(conditions, "Rerunable", test, value);
    case 's':
        return conditions_add_states(conditions, value);
    case 'u':
        return conditions_add_users(conditions, value);
    default:
        return true;
    }
}

static void print_id(const struct object_status *job, void *unused)
{
    puts(job->name);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_autoptr(GArray) conditions = conditions_new();
    g_auto(Servers) servers = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *queue = NULL;
    g_auto(Attrs) options = {0};

    attrs_set(&options, OPTION_TASKS, arguments_have(&arguments, 'J') ? NULL : "True");
    if (arguments.operand_count)
        cli_misuse(&program, "unexpected argument '%s'", arguments.operands[0]);
    for (guint i = 0; i < arguments.flags->len; i++) {
        const struct given_flag *flag = arguments_flag(&arguments, i);

        if (!add_flag(conditions, flag->key, flag->value))
            cli_misuse(&program, "illegal -%c value", flag->key);
    }

    struct client *client =
        servers_split(&servers, arguments_value(&arguments, 'q') ?: "", &queue, &error);
    struct status_args query = {OBJECT_JOB,
                                queue,
                                {1, (char *[]){"job_state"}},
                                {conditions->len, (void *)conditions->data},
                                .options = options};

    if (client && client_list(client, query, print_id, NULL, &error))
        return cli_finish(EXIT_SUCCESS);
    if (error->code == PBSE_UNKQUE)
        elaborate(&error, " destination");
    say_error(error);
    return exit_status_for(error);
}
