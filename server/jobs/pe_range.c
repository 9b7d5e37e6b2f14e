#include "server/jobs/pe_range.h"

#include "lib/model/pe.h"
#include "server/jobs/demands.h"
#include "server/jobs/pe_use.h"
#include "server/jobs/quotas.h"
#include "server/jobs/sharing.h"

static bool is_within_limits(const struct wish *wish, const struct attrs *attributes)
{
    const struct config *config = wish->jobs->config;
    const struct queue *queue = job_queue(wish->jobs, wish->job);
    const struct request *request = wish->demand.request;
    g_autofree char *quota = quotas_obstacle(config, queue, wish->job->party, request)
                               ?: sharing_obstacle(wish->job, request);

    return !quota && !limits_excess(wish->job->party, request, wish->strictness).principal
        && demands_within_limits(config, queue, attributes, request, NULL);
}

static bool place_size(struct wish wish, int64_t size, struct placement *placement)
{
    g_auto(Attrs) attributes = attrs_copy(&wish.job->attributes);

    attrs_set_number(&attributes, "Resource_List.pe_granted", size);

    g_autoptr(Request) request = wish.demand.request = jobs_request(wish.jobs, &attributes, NULL);

    return request && is_within_limits(&wish, &attributes) && placement_find(&wish, placement);
}

/* Under each rule, where a size fits so does any smaller one. */
void pe_range_widen(const struct wish *wish, struct placement *placement)
{
    const struct attrs *job = &wish->job->attributes;
    const char *name = resource_asked(job, "pe");
    int64_t fitting = request_cpus(wish->demand.request);

    for (int64_t most = name ? pe_slots_free(wish->jobs, name) : 0; fitting < most;) {
        int64_t middle = (fitting + most + 1) / 2;
        int64_t size = pe_size_from(job, middle);
        struct placement wider = {0};

        if (size && size <= most && place_size(*wish, size, &wider)) {
            placement_clear(placement);
            *placement = wider;
            fitting = size;
        } else {
            most = middle - 1;
        }
    }
}
