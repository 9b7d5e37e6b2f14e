#include "server/sched/prospects.h"

static void set_cpus(struct prospects *prospects, void *owner, int64_t before, int64_t cpus)
{
    g_hash_table_insert(prospects->cpus, owner, GSIZE_TO_POINTER(cpus));
    prospects->pieces += cpus / prospects->least_cpus - before / prospects->least_cpus;
    if (before < prospects->least_cpus && cpus >= prospects->least_cpus)
        g_ptr_array_add(prospects->hosts, prospects->host_of(owner, false));
    ++*prospects->effort;
}

struct prospects *prospects_new(const struct profile *profile, const struct pool *free,
                                struct host *(*host_of)(void *owner, bool as_now),
                                const struct request *request, int64_t *effort)
{
    struct amounts least = {{INT64_MAX}};

    for (guint i = 0; i < request->chunks->len; i++)
        least.of[METRIC_CPUS] =
            MIN(least.of[METRIC_CPUS], request_chunk(request, i)->each.of[METRIC_CPUS]);
    if (!least.of[METRIC_CPUS])
        return NULL;

    struct prospects *prospects = g_new(struct prospects, 1);
    g_autoptr(GPtrArray) hosts =
        pool_find(free, (char *[]){NULL}, &least, FULLEST_FIRST, INT64_MAX);

    *prospects = (struct prospects){profile,
                                    request,
                                    host_of,
                                    least.of[METRIC_CPUS],
                                    g_hash_table_new(NULL, NULL),
                                    g_ptr_array_new(),
                                    .effort = effort};
    for (guint i = 0; i < hosts->len; i++) {
        const struct host *host = hosts->pdata[i];

        set_cpus(prospects, host->owner, 0, host->room.of[METRIC_CPUS]);
    }
    return prospects;
}

void prospects_free(struct prospects *prospects)
{
    g_hash_table_unref(prospects->cpus);
    g_ptr_array_unref(prospects->hosts);
    g_free(prospects);
}

static void add_ending(struct prospects *prospects, const struct stay *stay)
{
    for (guint i = 0; i < stay->visits->len; i++) {
        const struct visit *visit = stay_visit(stay, i);
        void *owner = visit->timetable->owner;
        const struct host *host = prospects->host_of(owner, true);
        int64_t known = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(prospects->cpus, owner));

        if (host)
            set_cpus(prospects, owner, known,
                     (known ?: host->room.of[METRIC_CPUS]) + visit->amounts.of[METRIC_CPUS]);
    }
}

bool prospects_reach(struct prospects *prospects, int64_t time)
{
    for (int64_t at;; prospects->next_step++) {
        const GList *endings = profile_endings(prospects->profile, prospects->next_step, &at);

        if (at > time)
            return prospects->pieces >= request_pieces(prospects->request);
        for (; endings; endings = endings->next)
            add_ending(prospects, endings->data);
    }
}
