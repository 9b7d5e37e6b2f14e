#include "server/jobs/supply.h"

#define UNLIMITED (INT64_MAX / 4)

void supply_read(const struct jobs *jobs, bool now, struct amounts *room)
{
    const struct metrics *metrics = config_metrics(jobs->config);
    struct amounts supply;

    for (int metric = 0; metric < METRIC_COUNT; metric++)
        supply.of[metric] = UNLIMITED;
    amounts_read_settings(metrics, &jobs->config->settings, "resources_available", &supply);
    if (now)
        amounts_add(&supply, &jobs->census.server->assigned, -1);
    for (enum metric metric = FIRST_SITE_METRIC; metric < METRIC_COUNT; metric++)
        if (metric_is_shared(metrics, metric))
            room->of[metric] = supply.of[metric];
}

char *supply_shortage(const struct jobs *jobs, const struct request *request, bool now)
{
    struct amounts room = {0};

    if (!request_draws_on_supply(request))
        return NULL;
    supply_read(jobs, now, &room);

    enum metric metric = amounts_lack(&room, &request->shared);

    if (metric == NO_METRIC)
        return NULL;

    g_autofree char *need = amount_describe(request->metrics, metric, request->shared.of[metric]);
    g_autofree char *have = amount_format(request->metrics, metric, MAX(room.of[metric], 0));

    return g_strdup_printf("it needs %s, and the cluster has %s%s", need, have,
                           now ? " free" : " in all");
}

void supply_book(const struct jobs *jobs, struct job *job)
{
    for (enum metric metric = FIRST_SITE_METRIC; metric < METRIC_COUNT; metric++)
        if (metric_is_shared(config_metrics(jobs->config), metric))
            job_share(job, 0)->amounts.of[metric] = job->need->load.amounts.of[metric];
}
