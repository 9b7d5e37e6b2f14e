#include "clients/policy/command.h"

#include <time.h>

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/units.h"
#include "lib/model/job_id.h"

static void report(const GError *error)
{
    say("ERROR:  %s", error->message);
    say_hint(error);
}

int command_main(const struct program *program, char **argv, command_body *body)
{
    struct command command = {program, cli_start(program, argv), .now = time(NULL)};
    g_autoptr(GError) error = NULL;

    if (arguments_have_any(&command.arguments, "hV"))
        cli_start_with(program,
                       (char *[]){command_has(&command, 'h') ? "--help" : "--version", NULL});
    command.client = servers_get(&command.servers, NULL, &error);

    bool done = command.client && body(&command, &error);

    if (error)
        report(error);
    servers_clear(&command.servers);
    arguments_clear(&command.arguments);
    return cli_finish(done ? EXIT_SUCCESS : EXIT_FAILURE);
}

bool command_for_each(struct command *command, guint first, const char *what,
                      operand_handler *handle, GError **error)
{
    bool all_done = true;

    if (command->arguments.operand_count <= first)
        cli_misuse(command->program, "no %s is named", what);
    for (char **operand = command->arguments.operands + first; *operand; operand++) {
        g_autoptr(GError) cause = NULL;

        if (handle(command, *operand, &cause))
            continue;
        if (cause->code == PBSE_NOSERVER) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        report(cause);
        all_done = false;
    }
    return all_done;
}

void command_limit_operands(const struct command *command, guint most)
{
    if (command->arguments.operand_count > most)
        cli_misuse(command->program, "unexpected argument '%s'", command->arguments.operands[most]);
}

void command_allow_one_of(const struct command *command, const char *letters)
{
    for (const char *one = letters; *one; one++)
        for (const char *other = one + 1; *other; other++)
            if (command_has(command, *one) && command_has(command, *other))
                cli_misuse(command->program, "-%c and -%c cannot be given together", *one, *other);
}

int64_t command_duration(const struct command *command, int key, int64_t fallback)
{
    const char *text = command_value(command, key);
    int64_t seconds = fallback;

    if (text && !parse_duration(text + (*text == '+'), &seconds))
        cli_misuse(command->program, "-%c takes [[[DD:]HH:]MM:]SS, not '%s'", key, text);
    return seconds;
}

struct client *command_client_for_job(struct command *command, const char *given, char **id,
                                      GError **error)
{
    if (job_id_is_valid(given))
        return servers_split(&command->servers, given, id, error);
    fail(error, PBSE_UNKJOBID, "cannot locate job '%s'", given);
    explain(error, "A job is named by its number, or by the whole id that qsub printed");
    return NULL;
}

bool reword_unknown(GError **error, const char *name)
{
    int code = (*error)->code;

    if (code == PBSE_UNKJOBID || code == PBSE_UNKNODE) {
        g_free((*error)->message);
        (*error)->message =
            g_strdup_printf("cannot locate %s '%s'", code == PBSE_UNKJOBID ? "job" : "node", name);
    }
    return false;
}
