#include "server/jobs/by_hand.h"

#include <inttypes.h>

#include "lib/base/error.h"
#include "server/jobs/arrays.h"
#include "server/jobs/entry.h"
#include "server/jobs/pe_use.h"
#include "server/jobs/runs.h"
#include "server/jobs/states.h"
#include "server/jobs/supply.h"
#include "server/nodes/room.h"
#include "server/sched/shortage.h"

/* The nodes of a host list, in its order, each with the CPUs that the list gives it. */
struct offer {
    GPtrArray *nodes;
    GHashTable *cpus;
};

static void offer_clear(struct offer *offer)
{
    g_ptr_array_unref(offer->nodes);
    g_hash_table_unref(offer->cpus);
}

typedef struct offer Offer;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Offer, offer_clear)

static bool add_host(const struct nodes *nodes, struct offer *offer, const struct chunk *chunk,
                     GError **error)
{
    if (g_strv_length(chunk->labels) != 1)
        return refuse(error, PBSE_IVALREQ, "A host list names each node, as in n1:ppn=2+n3");

    struct node *node = nodes_find(nodes, chunk->labels[0], error);

    if (!node)
        return false;
    if (!node->hosts[VIEW_FREE])
        return refuse(error, PBSE_RESCUNAV, "Node %s is %s", node->name,
                      node_is_offline(node) && node->peer ? "offline" : node_unfitness(nodes, node) ?: "down");

    gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(offer->cpus, node));

    if (!before)
        g_ptr_array_add(offer->nodes, node);
    g_hash_table_insert(
        offer->cpus, node,
        GSIZE_TO_POINTER(before + (gsize)(chunk->count * chunk->each.of[METRIC_CPUS])));
    return true;
}

/* A list with as many CPUs as the job needs is followed exactly. A list of bare names that has
 * another number only says which nodes may be used, as any list does for parts of CPUs. */
static bool fill_pool(const struct jobs *jobs, const char *hosts, const struct request *request,
                      struct offer *offer, struct pool *pool, GError **error)
{
    g_autofree char *fault = NULL;
    g_autoptr(Request) list = request_from_nodes(hosts, &fault);

    if (!list)
        return refuse(error, PBSE_IVALREQ, "The host list is malformed: %s", fault);
    for (guint i = 0; i < list->chunks->len; i++)
        if (!add_host(jobs->nodes, offer, request_chunk(list, i), error))
            return false;

    bool exact = request_has_whole_cpus(request) && request_cpus(list) == request_cpus(request);

    if (!exact && request_has_whole_cpus(request) && request_cpus(list) != list->node_count)
        return refuse(error, PBSE_IVALREQ,
                      "The host list has %" PRId64 " CPUs, and the job needs %" PRId64,
                      request_cpus(list), request_cpus(request));
    for (guint i = 0; i < offer->nodes->len; i++) {
        struct node *node = offer->nodes->pdata[i];
        struct amounts room = jobs->config->policy.is_external ? node_room_with_loans(node)
                                                               : node->hosts[VIEW_FREE]->room;

        if (exact)
            room.of[METRIC_CPUS] =
                MIN(room.of[METRIC_CPUS],
                    (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(offer->cpus, node)));
        pool_add(pool, node, (const char *const *)node->hosts[VIEW_FREE]->labels, &room)->in_use =
            node->shares->len > 0;
    }
    return true;
}

static void order_as_listed(GArray *placement, const GPtrArray *nodes)
{
    struct piece *pieces = &g_array_index(placement, struct piece, 0);
    guint sorted = 0;

    for (guint i = 0; i < nodes->len; i++)
        for (guint j = sorted; j < placement->len; j++)
            if (pieces[j].host->owner == nodes->pdata[i]) {
                struct piece found = pieces[j];

                pieces[j] = pieces[sorted];
                pieces[sorted++] = found;
                break;
            }
}

/* It gets CPUs of its own there, whatever its queue. */
static bool place_on_hosts(const struct jobs *jobs, const struct request *request,
                           const char *hosts, struct pool *listed, GArray **pieces, GError **error)
{
    g_auto(Offer) offer = {g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    g_autofree char *of_supply = supply_shortage(jobs, request, true);

    if (of_supply)
        return refuse(error, PBSE_RESCUNAV, "The job does not fit: %s", of_supply);
    if (!fill_pool(jobs, hosts, request, &offer, listed, error))
        return false;
    if (resolve(listed, request, MATCH_FLEXIBLE, pieces) == FITS) {
        order_as_listed(*pieces, offer.nodes);
        return true;
    }

    g_autofree char *shortage = shortage_describe(listed, request, MATCH_FLEXIBLE, true);

    return refuse(error, PBSE_RESCUNAV, "The job does not fit on those hosts: %s", shortage);
}

/* An operator may overrule claims, reservations and limits. */
static bool place_anywhere(struct jobs *jobs, const struct job *job, struct request *request,
                           struct placement *placement, GError **error)
{
    struct wish wish = wish_of(jobs, job, BY_HARD_LIMITS);

    wish.demand.request = request;
    wish.is_time_shared = request_is_time_shared(jobs, job, request);
    wish.regard = REGARD_RUNNING;
    if (placement_find(&wish, placement))
        return true;

    g_autofree char *shortage = placement_shortage(&wish);

    return refuse(error, PBSE_RESCUNAV, "The job does not fit: %s", shortage);
}

bool job_start_by_hand(struct jobs *jobs, struct job *job, const char *hosts, GError **error)
{
    if (!job_allows(job, EVENT_START, "started", error))
        return false;
    if (queue_is_routing(job_queue(jobs, job)))
        return refuse(error, PBSE_BADSTATE,
                      "It is in a routing queue. qmove takes it to one that runs jobs");
    if (jobs->config->policy.is_external && job->key.part && array_limit_reached(jobs, job))
        return refuse(error, PBSE_RESCUNAV,
                      "Its array has as many tasks running as it may: %" PRId64,
                      array_limit_reached(jobs, job));

    g_autofree char *obstacle =
        (jobs->config->policy.is_external ? pe_obstacle : pe_lasting_obstacle)(jobs,
                                                                               &job->attributes);

    if (obstacle)
        return refuse(error, PBSE_RESCUNAV, "The job cannot start: %s", obstacle);

    g_autoptr(Request) request = jobs_request(jobs, &job->attributes, NULL);
    g_autoptr(Pool) listed = pool_new();
    g_auto(Placement) placement = {0};

    /* nodes= cannot tell an external scheduler to keep the slots of a fixed rule apart. */
    if (hosts && jobs->config->policy.is_external && request->arrangement == ARRANGE_APART
        && resource_asked(&job->attributes, "pe"))
        request->arrangement = ARRANGE_BY_POLICY;
    if (hosts ? !place_on_hosts(jobs, request, hosts, listed, &placement.pieces, error)
              : !place_anywhere(jobs, job, request, &placement, error))
        return false;
    job_start(jobs, job, &placement);
    /* It may be in the way of claims. */
    jobs->nodes->gains++;
    return true;
}
