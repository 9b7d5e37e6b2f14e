#include "clients/common/job_command.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qmsg",
    "[-E] [-O] MESSAGE JOB...",
    "Write a line to the standard error or output of running jobs.",
    (const struct flag[]){
        {'E', NULL, "to standard error, which is the default"},
        {'O', NULL, "to standard output"},
        {0},
    },
};

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Attrs) options = {0};

    if (arguments.operand_count < 2)
        cli_misuse(&program, "a message and a job are needed");
    attrs_set(&options, OPTION_MESSAGE, arguments.operands[0]);
    attrs_set(&options, OPTION_STREAMS,
              !arguments_have(&arguments, 'O')  ? "e"
              : arguments_have(&arguments, 'E') ? "oe"
                                                : "o");
    return request_for_jobs(arguments.operands + 1, MSG_MESSAGE, &options);
}
