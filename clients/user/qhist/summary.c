#include "clients/user/qhist/summary.h"

#include <string.h>

#include "clients/common/past_jobs.h"
#include "lib/model/attribute.h"
#include "lib/model/job_id.h"
#include "lib/model/request.h"

const char *resource_name(enum resource resource)
{
    static const char *const names[] = {"walltime", "cput", "mem", "vmem"};

    return names[resource];
}

const char *outcome_of(const struct attrs *job)
{
    int64_t status = attrs_get_number(job, "exit_status", JOB_EXIT_ABORTED);

    if (job_was_deleted(job))
        return "deleted";
    switch (status) {
    case 0:
        return "succeeded";
    case JOB_EXIT_OVER_WALLTIME:
        return "walltime";
    case JOB_EXIT_OVER_CPUT:
        return "cput";
    case JOB_EXIT_OVER_MEMORY:
        return "memory";
    default:
        return status < 0 ? "aborted" : status > JOB_EXIT_SIGNALLED ? "killed" : "failed";
    }
}

static char *reason_of(const struct attrs *job)
{
    int status = (int)attrs_get_number(job, "exit_status", 0);
    int signal = status - JOB_EXIT_SIGNALLED;

    if (job_last_words(job))
        return g_strdup(job_last_words(job));
    if (signal > 0)
        return g_strdup_printf("Its script was ended by signal %d (%s)", signal, strsignal(signal));
    return g_strdup_printf("Its script exited with status %d", status);
}

static int64_t figure(const struct attrs *job, const char *attribute, enum resource resource)
{
    g_autofree char *name = g_strconcat(attribute, ".", resource_name(resource), NULL);

    return attribute_number(&job_attributes, job, name, NO_FIGURE);
}

struct summary summary_of(const struct object_status *object)
{
    const struct attrs *job = &object->attributes;
    g_autoptr(Request) request = request_from_job(job, NULL);
    struct summary summary = {object->name, job, outcome_of(job), reason_of(job),
                              request ? request_cpus(request) : NO_FIGURE};

    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        summary.asked[resource] = figure(job, "Resource_List", resource);
        summary.used[resource] = figure(job, "resources_used", resource);
    }
    /* It may have been asked for by the CPU or by the chunk. */
    if (summary.asked[RESOURCE_MEM] == NO_FIGURE && request && request->total.of[METRIC_MEMORY])
        summary.asked[RESOURCE_MEM] =
            amount_magnitude(METRIC_MEMORY, request->total.of[METRIC_MEMORY]);
    return summary;
}

void summary_clear(struct summary *summary)
{
    g_free(summary->reason);
}
