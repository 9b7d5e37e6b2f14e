#include "clients/user/qsub/sge_sync.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "lib/base/error.h"
#include "lib/base/say.h"
#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/model/indices.h"
#include "lib/model/job_id.h"

static int report(const GError *error)
{
    say_error(error);
    return EXIT_FAILURE;
}

/* Grid Engine ends with SIGKILL what is deleted or over a limit. */
static int signal_of(int64_t status)
{
    if (status == JOB_EXIT_DELETED || status <= JOB_EXIT_OVER_MEMORY)
        return SIGKILL;
    return status > JOB_EXIT_SIGNALLED ? (int)(status - JOB_EXIT_SIGNALLED) : 0;
}

static int tell_end(const char *name, const struct attrs *job)
{
    int64_t status = attrs_get_number(job, "exit_status", JOB_EXIT_CANNOT_START);

    if (status >= 0 && status < JOB_EXIT_SIGNALLED) {
        printf("Job %s exited with exit code %d.\n", name, (int)status);
        return (int)status;
    }
    if (signal_of(status)) {
        g_autofree char *signal = signal_name(signal_of(status));

        printf("Job %s exited because of signal SIG%s\n", name, signal);
    } else {
        g_autofree char *why = text_printable(attrs_get(job, "comment") ?: "it was deleted");

        printf("Unable to run job %s: %s\n", name, why);
    }
    return EXIT_FAILURE;
}

static bool await(struct client *client, const char *id, struct object_status *job, GError **error)
{
    return client_call(client, MSG_WAIT, &(struct job_args){(char *)id}, job, error);
}

/* The history has no record of its own for a task that was deleted before it started. */
static int tell_tasks(struct client *client, const char *number, const char *range)
{
    g_autoptr(GArray) indices = indices_parse(range, NULL);
    int first_failure = EXIT_SUCCESS;

    for (int64_t index = NO_INDEX; (index = indices_next(indices, index)) != NO_INDEX;) {
        g_autofree char *id = g_strdup_printf("%s[%" PRId64 "]", number, index);
        g_autofree char *name = g_strdup_printf("%s.%" PRId64, number, index);
        g_auto(object_status) task = {0};
        g_autoptr(GError) error = NULL;

        if (!await(client, id, &task, &error) && error->code != PBSE_UNKJOBID)
            return report(error);

        int status = tell_end(name, &task.attributes);

        first_failure = first_failure ?: status;
    }
    return first_failure;
}

/* An array is waited for as a whole, so that its tasks need no records before they start. */
int sge_sync(struct client *client, const char *number, const char *range)
{
    g_auto(object_status) job = {0};
    g_autoptr(GError) error = NULL;

    if (!await(client, number, &job, &error))
        return report(error);
    return range ? tell_tasks(client, number, range) : tell_end(number, &job.attributes);
}

static void note_waiting(const struct object_status *job, void *waits)
{
    *(bool *)waits = list_contains("Q,H,W", attrs_get(&job->attributes, "job_state") ?: "");
}

/* A job that fits is started in the batch that admits it, so one look is enough. */
int sge_insist(struct client *client, const char *number)
{
    g_autoptr(GError) error = NULL;
    bool waits = false;

    if (!client_list(client, (struct status_args){OBJECT_JOB, (char *)number}, note_waiting, &waits,
                     &error)
        && error->code != PBSE_UNKJOBID)
        return report(error);
    if (!waits)
        return EXIT_SUCCESS;
    if (!client_call(client, MSG_DELETE, &(struct job_args){(char *)number}, NULL, &error))
        return report(error);
    say("Your qsub request could not be scheduled, try again later.");
    return EXIT_FAILURE;
}
