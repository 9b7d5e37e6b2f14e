#include "clients/common/job_command.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qrun",
    "[-a] [-H HOSTS] JOB...",
    "Start jobs now, ahead of the scheduler. For operators and managers.",
    (const struct flag[]){
        {'a', NULL, "do not wait for the script to begin; qrun never does"},
        {'H', "HOSTS", "where to run, as in n1:ppn=2+n3"},
        {0},
    },
};

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Attrs) options = {0};

    require_jobs(&program, &arguments);
    attrs_set(&options, OPTION_HOSTS, arguments_value(&arguments, 'H'));
    return request_for_jobs(arguments.operands, MSG_RUN, &options) ? EXIT_USAGE : EXIT_SUCCESS;
}
