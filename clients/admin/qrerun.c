#include "clients/common/job_command.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qrerun",
    "[-f] JOB...",
    "Kill running jobs and queue them again. For operators and managers.",
    (const struct flag[]){
        {'f', NULL, "do not wait for a node that is down"},
        {0},
    },
};

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Attrs) options = {0};

    require_jobs(&program, &arguments);
    attrs_set(&options, OPTION_FORCE, arguments_have(&arguments, 'f') ? "True" : NULL);
    return request_for_jobs(arguments.operands, MSG_RERUN, &options);
}
