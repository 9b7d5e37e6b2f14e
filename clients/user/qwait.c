#include "clients/common/job_command.h"
#include "lib/base/say.h"
#include "lib/model/job_id.h"

/* As timeout(1) and env(1) report a failure that is not their command's. */
#define EXIT_NO_STATUS 125

static const struct program program = {
    "qwait",
    "JOB...",
    "Wait until jobs have completed. Exit with the status of the first that failed, else 0.",
    (const struct flag[]){{0}},
};

/* A status that the script did not choose comes with the reason. */
static int status_of(const struct object_status *job)
{
    int64_t status = attrs_get_number(&job->attributes, "exit_status", -1);
    const char *comment = attrs_get(&job->attributes, "comment");

    if (status >= 0 && status < JOB_EXIT_SIGNALLED)
        return (int)status;
    if (status > 0 && status != JOB_EXIT_DELETED)
        say_problem("%s: killed by signal %d", job->name, (int)(status - JOB_EXIT_SIGNALLED));
    else
        say_problem("%s: %s", job->name, comment ?: "it has no exit status");
    return status < 0 ? EXIT_NO_STATUS : 128 + (int)(status - JOB_EXIT_SIGNALLED);
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    g_auto(Servers) servers = {0};
    int first_failure = EXIT_SUCCESS;

    require_jobs(&program, &arguments);
    for (char **id = arguments.operands; *id; id++) {
        g_auto(object_status) job = {0};
        int refusal = request_for_job(&servers, *id, MSG_WAIT, &(struct attrs){0}, &job);
        int status = refusal ?: status_of(&job);

        if (is_outage(refusal))
            return refusal;
        first_failure = first_failure ?: status;
    }
    return first_failure;
}
