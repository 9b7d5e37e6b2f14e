#include <inttypes.h>
#include <stdio.h>

#include "clients/policy/command.h"
#include "clients/policy/forecast.h"
#include "clients/policy/workload.h"
#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"

static const struct program program = {
    "showstart",
    "JOB...",
    "Show when jobs will start, if all jobs run to their limits and no others come.",
    (const struct flag[]){MAUI_FLAGS},
};

static bool show_start(struct command *command, const char *given, GError **error)
{
    g_autofree char *id = NULL;
    struct client *client = command_client_for_job(command, given, &id, error);
    g_autoptr(Object) job = client ? forecast_fetch(client, id, error) : NULL;

    if (!job)
        return reword_unknown(error, given);

    int64_t cpus = object_number(job, "cpu_count", 0);

    if (!object_text(job, FORECAST_START, NULL))
        return fail(error, PBSE_RESCUNAV, "cannot determine earliest start time for job '%s': %s",
                    job_cell(job->name).text, object_text(job, "wait_reason", "it has none"));
    printf("job %s requires %" PRId64 " proc%s for %s\n", job_cell(job->name).text, cpus,
           plural(cpus), span_cell(job_walltime(job)).text);
    forecast_print(job, command->now);
    printf("Best Partition: DEFAULT\n\n");
    return true;
}

static bool show_starts(struct command *command, GError **error)
{
    return command_for_each(command, 0, "job", show_start, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, show_starts);
}
