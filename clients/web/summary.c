/* The cluster at a glance. The counts of jobs are the server's own, as qstat -Q shows them to all.
 */
#include "clients/web/view.h"
#include "lib/base/text.h"

static json_t *describe_queue(const struct object_status *queue)
{
    return json_pack("{so sb sb sb so sf}", "name", json_text(queue->name), "routing",
                     text_equal(object_text(queue, "queue_type", NULL), "Route"), "enabled",
                     attrs_is_true(&queue->attributes, "enabled"), "started",
                     attrs_is_true(&queue->attributes, "started"), "jobs",
                     json_state_counts(object_text(queue, "state_count", "")), "used_cpus",
                     object_real(queue, "resources_assigned.ncpus"));
}

static bool count_nodes(const struct view *view, struct node_totals *totals, GError **error)
{
    const struct mirror *mirror;
    g_autoptr(GMutexLocker) held = feed_hold(view->feed, &mirror, error);

    if (held)
        *totals = mirror_totals(mirror);
    return held != NULL;
}

static json_t *describe_amount(json_int_t total, json_int_t used, json_int_t free)
{
    return json_pack("{sI sI sI sI}", "total", total, "used", used, "free", free, "unavailable",
                     total - used - free);
}

json_t *view_summary(const struct view *view, GError **error)
{
    struct node_totals sum;
    g_autoptr(Object) server = count_nodes(view, &sum, error)
                                 ? object_fetch(view->client, OBJECT_SERVER, NULL,
                                                "scheduling,state_count,pbs_version", error)
                                 : NULL;
    g_autoptr(GPtrArray) queues =
        server ? objects_fetch(view->client, (struct status_args){OBJECT_QUEUE},
                               "queue_type,enabled,started,state_count,resources_assigned", error)
               : NULL;

    if (!queues)
        return NULL;

    json_t *list = json_array();

    for (guint i = 0; i < queues->len; i++)
        json_array_append_new(list, describe_queue(queues->pdata[i]));
    return json_pack("{so so so sI sb s{sI sI sI sI} so so so so}", "server",
                     json_text(server->name), "version", json_attribute_text(server, "pbs_version"),
                     "user", json_text(g_get_user_name()), "time",
                     (json_int_t)(g_get_real_time() / G_USEC_PER_SEC), "scheduling",
                     attrs_is_true(&server->attributes, "scheduling"), "nodes", "total",
                     (json_int_t)sum.nodes, "up", (json_int_t)(sum.nodes - sum.down - sum.offline),
                     "offline", (json_int_t)sum.offline, "down", (json_int_t)sum.down, "cpus",
                     describe_amount(sum.cpus, sum.used_cpus, sum.free_cpus), "gpus",
                     describe_amount(sum.gpus, sum.used_gpus, sum.free_gpus), "jobs",
                     json_state_counts(object_text(server, "state_count", "")), "queues", list);
}
