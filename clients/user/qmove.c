#include "clients/common/job_command.h"

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/wire/details.h"
#include <string.h>

static const struct program program = {
    "qmove",
    "QUEUE JOB...",
    "Move jobs that have not started to another queue.",
    (const struct flag[]){{0}},
};

/* A job stays with its server, so a destination may name only that. */
static int move(struct servers *servers, const char *destination, const char *id)
{
    g_autoptr(GError) error = NULL;
    g_auto(Attrs) options = {0};
    const char *other;

    if (find_other_server(servers, id, destination, &other, &error) && other)
        fail(&error, PBSE_NOSUP, "Capstan moves no job to another server, such as %s", other);
    if (error) {
        say_error(error);
        return exit_status_for(error);
    }
    attrs_take(&options, OPTION_QUEUE, g_strndup(destination, strcspn(destination, "@")));
    return request_for_job(servers, id, MSG_MOVE, &options, NULL);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    int status = EXIT_SUCCESS;

    if (arguments.operand_count < 2)
        cli_misuse(&program, "a queue and a job are needed");
    for (char **id = arguments.operands + 1; *id && !is_outage(status); id++)
        status = move(&servers, arguments.operands[0], *id) ?: status;
    return status;
}
