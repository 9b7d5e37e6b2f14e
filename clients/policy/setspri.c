#include <stdio.h>

#include "clients/policy/command.h"
#include "lib/base/units.h"

static const struct program program = {
    "setspri",
    "PRIORITY JOB...",
    "Put jobs before all that have a lower system priority, from 1 to 1000; 0 undoes it. For "
    "operators and managers.",
    (const struct flag[]){
        {'r', NULL, .lacks = "relative system priority; qalter -p adds to a job's priority"},
        MAUI_FLAGS,
    },
};

static bool set_priority(struct command *command, const char *given, GError **error)
{
    g_autofree char *id = NULL;
    struct client *client = command_client_for_job(command, given, &id, error);
    g_auto(Attrs) changes = {0};

    attrs_set(&changes, "system_priority", command->arguments.operands[0]);
    if (!client || !call_server(client, MSG_ALTER, &(struct job_args){id, changes}, NULL, error))
        return reword_unknown(error, given);
    puts("job system priority adjusted");
    return true;
}

static bool set_priorities(struct command *command, GError **error)
{
    const char *priority = command->arguments.operands[0];
    int64_t most = attribute_find(&job_attributes, "system_priority")->max;

    if (priority && !parse_integer(priority, 0, most, &(int64_t){0}))
        cli_misuse(&program, "a system priority is a whole number from 0 to %d, not '%s'",
                   (int)most, priority);
    return command_for_each(command, 1, "job", set_priority, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, set_priorities);
}
