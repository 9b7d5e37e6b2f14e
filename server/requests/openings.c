/* showbf: the CPUs on which a job could start now, and for how long. */
#include <inttypes.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "server/jobs/plan.h"
#include "server/requests/page.h"

/* Made up for the request, so that it leaves nothing behind. */
struct inquirer {
    struct party party;
    struct principal principals[PRINCIPAL_KINDS];
};

/* How long a job could have the node before a reservation shuts it out. */
static int64_t open_for_s(struct jobs *jobs, const struct party *party, const struct node *node)
{
    const GPtrArray *all = reservations_all(&jobs->reservations);
    int64_t now = world_seconds(jobs->world);
    int64_t open_s = FOR_EVER;
    struct period period;

    for (guint i = 0; i < all->len; i++) {
        struct reservation *each = all->pdata[i];

        if (g_hash_table_contains(each->nodes, node) && !reservation_admits(each, party, 0)
            && calendar_next(&each->calendar, now, &period))
            open_s = MIN(open_s, MAX(period.start - now, each->max_walltime_s));
    }
    return open_s;
}

/* The first claim on the node that begins after a time, or FOR_EVER. */
static int64_t next_claim(const struct node *node, int64_t after)
{
    int64_t next = FOR_EVER;

    for (guint i = 0; i < node->timetable.visits->len; i++) {
        const struct stay *stay = ((const struct visit *)node->timetable.visits->pdata[i])->stay;

        if (stay->start > after)
            next = MIN(next, stay->start);
    }
    return next;
}

static int64_t cpus_until(const struct node *node, int64_t now, int64_t end)
{
    struct amounts room = timetable_room(&node->timetable, &(struct tenure){now, now, end});

    return MIN(room.of[METRIC_CPUS], node->hosts[VIEW_FREE]->room.of[METRIC_CPUS]) / AMOUNT_ONE;
}

static char *openings_on(struct jobs *jobs, const struct party *party, const struct node *node)
{
    int64_t now = world_seconds(jobs->world);
    int64_t last = MIN(now + open_for_s(jobs, party, node), FOR_EVER);
    GString *list = g_string_new(NULL);

    for (int64_t end = now; end < last;) {
        end = MIN(next_claim(node, end), last);

        int64_t cpus = cpus_until(node, now, end);

        if (cpus > 0 && (end == last || cpus_until(node, now, end + 1) < cpus))
            g_string_append_printf(list, "%s%" PRId64 ":%" PRId64, list->len ? "," : "", cpus,
                                   plan_knows_time(jobs, end) ? end - now : 0);
    }
    return g_string_free(list, !list->len);
}

static bool read_inquirer(const struct call *call, struct inquirer *inquirer, GError **error)
{
    const struct config *config = &call->server->config;
    const struct attrs *given = call->arguments;
    const char *defaults[PRINCIPAL_KINDS] = {[PRINCIPAL_USER] = call->asker.caller->user,
                                             [PRINCIPAL_GROUP] = call->asker.caller->groups[0],
                                             [PRINCIPAL_QUEUE] =
                                                 attrs_get(&config->settings, "default_queue")};

    ATTRS_FOREACH (each, given)
        if (!list_contains("user,group,account,queue,qos", each.name))
            return refuse(error, PBSE_IVALREQ, "This server knows no option '%.100s' of openings",
                          each.name);
    for (enum principal_kind kind = 0; kind < PRINCIPAL_KINDS; kind++) {
        const char *name = attrs_get(given, principal_kind_name(kind)) ?: defaults[kind];

        inquirer->principals[kind] = (struct principal){kind, (char *)name};
        inquirer->party.principals[kind] = name ? &inquirer->principals[kind] : NULL;
    }
    return !attrs_get(given, "queue")
        || config_find_queue(config, attrs_get(given, "queue"), error);
}

bool request_openings(struct call *call, GError **error)
{
    struct jobs *jobs = &call->server->jobs;
    struct inquirer inquirer = {0};
    g_autoptr(GArray) page = page_new();

    if (!read_inquirer(call, &inquirer, error))
        return false;
    for (GTreeNode *at = g_tree_node_first(jobs->nodes->by_name); at; at = g_tree_node_next(at)) {
        const struct node *node = g_tree_node_value(at);
        struct attrs openings = {0};

        if (node->hosts[VIEW_FREE])
            attrs_take(&openings, OPENING_CPUS, openings_on(jobs, &inquirer.party, node));
        if (openings.size)
            page_add(page, node->name, openings);
        else
            attrs_clear(&openings);
    }
    call->reply = page_encode(page, NULL);
    return true;
}
