#include "server/sched/shortage.h"

#include <inttypes.h>

#include "lib/base/text.h"

static const struct amounts nothing;

static char *describe_labels(const struct pool *pool, const struct chunk *chunk)
{
    g_autofree char *all = g_strjoinv(" and ", chunk->labels);

    for (char **label = chunk->labels; *label; label++) {
        g_autoptr(GPtrArray) hosts =
            pool_find(pool, (char *[]){*label, NULL}, &nothing, FULLEST_FIRST, 1);

        if (!hosts->len)
            return g_strdup_printf("no node has the name or property '%s'", *label);
    }
    return *all ? g_strdup_printf("no one node is %s", all) : g_strdup("there are no nodes");
}

/* "", or " with fast:big". */
static char *qualify(const struct chunk *chunk)
{
    g_autofree char *labels = g_strjoinv(":", chunk->labels);

    return g_strconcat(*labels ? " with " : "", labels, NULL);
}

static char *describe_piece(const struct request *request, const GPtrArray *hosts,
                            const struct chunk *chunk, bool now)
{
    static const char *const asked_by[FIRST_SITE_METRIC] = {" (ppn or ncpus)", " (mem or pmem)",
                                                            " (gpus)"};
    g_autofree char *kind = qualify(chunk);

    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        int64_t most = 0;

        for (guint i = 0; i < hosts->len; i++)
            most = MAX(most, ((const struct host *)hosts->pdata[i])->room.of[metric]);
        if (most >= chunk->each.of[metric])
            continue;

        g_autofree char *need = amount_describe(request->metrics, metric, chunk->each.of[metric]);
        g_autofree char *have = amount_describe(request->metrics, metric, most);

        if (hosts->len == 1 && *kind)
            return g_strdup_printf("it needs %s on %s, which has %s%s", need,
                                   ((const struct host *)hosts->pdata[0])->name, have,
                                   now ? " free" : "");
        return g_strdup_printf(
            "it needs %s on one node%s, and the most that any node%s has%s is %s", need,
            request->in_slots            ? " (for each slot)"
            : metric < FIRST_SITE_METRIC ? asked_by[metric]
                                         : "",
            kind, now ? " free" : "", have);
    }
    return NULL;
}

/* `apart_under` is the rule that gives each piece a node of its own, or NULL. */
static char *describe_count(const struct request *request, const GPtrArray *hosts,
                            const struct chunk *chunk, const char *apart_under, bool now)
{
    bool apart = apart_under && !chunk->loose;
    g_autofree char *kind = qualify(chunk);
    g_autoptr(GString) piece = g_string_new(NULL);
    int64_t fit = 0;

    for (guint i = 0; i < hosts->len; i++)
        fit += MIN(amounts_fit(&((const struct host *)hosts->pdata[i])->room, &chunk->each),
                   apart ? 1 : INT32_MAX);
    if (fit >= chunk->count)
        return NULL;
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        g_autofree char *amount = chunk->each.of[metric] ? amount_describe(request->metrics, metric,
                                                                           chunk->each.of[metric])
                                                         : NULL;

        if (amount)
            g_string_append_printf(piece, "%s%s", piece->len ? " and " : "", amount);
    }
    return g_strdup_printf("it needs %" PRId64 " x %s, and the nodes%s have room for %" PRId64
                           " x %s%s%s%s",
                           chunk->count, piece->str, kind, fit, piece->str, now ? " now" : "",
                           apart ? " under " : "", apart ? apart_under : "");
}

static char *describe_chunk(const struct pool *pool, const struct request *request,
                            const struct chunk *chunk, const char *apart_under, bool now)
{
    g_autoptr(GPtrArray) hosts = pool_find(pool, chunk->labels, &nothing, FULLEST_FIRST, INT64_MAX);

    if (!hosts->len)
        return describe_labels(pool, chunk);
    return describe_piece(request, hosts, chunk, now)
             ?: describe_count(request, hosts, chunk, apart_under, now);
}

static char *describe_total(const struct pool *pool, const struct request *request, bool now)
{
    enum metric metric = amounts_lack(pool_room(pool), &request->total);

    if (metric == NO_METRIC)
        return NULL;

    g_autofree char *need = amount_describe(request->metrics, metric, request->total.of[metric]);
    g_autofree char *have = amount_describe(request->metrics, metric, pool_room(pool)->of[metric]);

    return g_strdup_printf("it needs %s, and the nodes have %s%s", need, have,
                           now ? " free" : " in all");
}

char *shortage_describe(const struct pool *pool, const struct request *request,
                        enum match_policy policy, bool now)
{
    /* On a busy cluster the totals are the usual cause, and cost nothing to check. */
    char *cause = now ? describe_total(pool, request, now) : NULL;
    const char *apart_under = request->arrangement == ARRANGE_APART ? "place=scatter"
                            : match_policy_for(request, policy) == MATCH_EXACTNODE
                                ? "node_match_policy = exactnode"
                                : NULL;

    if (!cause && request->chunks->len > 1 && resolve(pool, request, policy, NULL) == TOO_INTRICATE)
        return g_strdup("it has too many unlike chunks for a way to fit them together to be found");
    for (guint i = 0; !cause && i < request->chunks->len; i++)
        cause = describe_chunk(pool, request, request_chunk(request, i), apart_under, now);
    if (cause || (cause = describe_total(pool, request, now)))
        return cause;
    if (request->exclusive && now)
        return g_strdup("it needs nodes that no other job is using");
    return g_strdup_printf("each of its chunks fits%s, but not all of them together",
                           now ? " now" : "");
}
