#include "clients/common/job_command.h"
#include "lib/base/signals.h"
#include "lib/wire/details.h"

static const struct program program = {
    "qsig",
    "[-s SIGNAL] JOB...",
    "Send a signal to the processes of running jobs.",
    (const struct flag[]){
        {'s', "SIGNAL", "a name or a number (default: TERM)"},
        {0},
    },
};

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    const char *signal = arguments_value(&arguments, 's') ?: "TERM";
    g_auto(Attrs) options = {0};

    require_jobs(&program, &arguments);
    attrs_take(&options, OPTION_SIGNAL,
               signal_number(signal) ? signal_name(signal_number(signal)) : g_strdup(signal));
    return request_for_jobs(arguments.operands, MSG_SIGNAL, &options);
}
