#include "clients/common/job_command.h"

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/wire/details.h"
#include <string.h>

static const struct program program = {
    "qorder",
    "JOB JOB",
    "Swap the places of two jobs that have not started, and their queues if those differ.",
    (const struct flag[]){{0}},
};

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    g_auto(Attrs) options = {0};
    g_autoptr(GError) error = NULL;
    const char *other;

    if (arguments.operand_count != 2)
        cli_misuse(&program, "two jobs are needed");
    if (!check_job_id(arguments.operands[1]))
        return EXIT_FAILURE;
    if (find_other_server(&servers, arguments.operands[0], arguments.operands[1], &other, &error)
        && other)
        fail(&error, PBSE_NOSUP, "Capstan swaps no job with one of another server, such as %s",
             other);
    if (error) {
        say_error(error);
        return exit_status_for(error);
    }
    attrs_setf(&options, OPTION_OTHER, "%.*s", (int)strcspn(arguments.operands[1], "@"),
               arguments.operands[1]);
    return request_for_job(&servers, arguments.operands[0], MSG_SWAP, &options, NULL);
}
