#include "clients/common/job_command.h"
#include "clients/user/qwait/progress.h"

static const struct program program = {
    "qwait",
    "JOB...",
    "Wait until jobs have completed. Exit with the status of the first that failed, else 0.\n"
    "On a terminal, an array has a progress bar.",
    (const struct flag[]){{0}},
};

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    int first_failure = EXIT_SUCCESS;

    require_jobs(&program, &arguments);
    for (char **id = arguments.operands; *id; id++) {
        progress_follow(&servers, *id);

        g_auto(object_status) job = {0};
        int refusal = request_for_job(&servers, *id, MSG_WAIT, &(struct attrs){0}, &job);
        int status = refusal ?: exit_status_of_job(&job);

        if (is_outage(refusal))
            return refusal;
        first_failure = first_failure ?: status;
    }
    return first_failure;
}
