#include "server/nodes/describe.h"

#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "server/nodes/room.h"

/* An external scheduler takes the CPUs of a suspended job for free, as they are in TORQUE. */
static bool shows_loans_as_free(const struct nodes *nodes)
{
    return text_equal(attrs_get(nodes->settings, "scheduler"), "external");
}

static char *state_of(const struct nodes *nodes, const struct node *node)
{
    const char *unfitness = node->peer ? node_unfitness(nodes, node) : "down";
    struct amounts room =
        (shows_loans_as_free(nodes) ? node_room_with_loans : node_free_room)(node);
    const char *words[] = {
        unfitness,
        node_is_offline(node) ? "offline" : NULL,
        node->peer && room.of[METRIC_CPUS] == 0 ? "job-exclusive" : NULL,
    };
    GString *state = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (words[i])
            g_string_append_printf(state, "%s%s", state->len ? "," : "", words[i]);
    return g_string_free(state->len ? state : g_string_append(state, "free"), FALSE);
}

static int compare_first_cpus(const void *a, const void *b)
{
    return (int)ranges_at((*(struct share *const *)a)->cpus, 0)
         - (int)ranges_at((*(struct share *const *)b)->cpus, 0);
}

static char *list_jobs(const struct nodes *nodes, const struct node *node, const char *server_name)
{
    g_autoptr(GPtrArray) shares = g_ptr_array_copy(node->shares, NULL, NULL);
    GString *list = g_string_new(NULL);

    g_ptr_array_sort(shares, compare_first_cpus);
    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = shares->pdata[i];
        g_autofree char *cpus = ranges_format(share->cpus);
        g_autofree char *id = job_id_format(share->job, false, server_name);

        if (!share->lent || !shows_loans_as_free(nodes))
            g_string_append_printf(list, "%s%s/%s", list->len ? "," : "", cpus, id);
    }
    return g_string_free(list, !list->len);
}

static char *list_status(const struct node *node)
{
    GString *list = g_string_new(NULL);

    ATTRS_FOREACH (each, &node->status)
        g_string_append_printf(list, "%s%s=%s", list->len ? "," : "", each.name, each.value);
    return g_string_free(list, !list->len);
}

static char *format_rows(row_set rows)
{
    g_autoptr(GArray) numbers = ranges_new();

    for (guint row = 0; row < MOST_ROWS; row++)
        if (rows & only_row(row))
            g_array_append_val(numbers, row);
    return ranges_format(numbers);
}

static char *list_seats(const struct site *site, const char *server_name)
{
    GString *list = g_string_new(NULL);

    for (guint i = 0; i < site->seats->len; i++) {
        const struct seat *seat = site->seats->pdata[i];
        const struct tenant *tenant = seat->tenant;
        g_autofree char *cpus = ranges_format(seat->cpus);
        g_autofree char *id = job_id_format(tenant->job, false, server_name);
        g_autofree char *runs = format_rows(tenant->active ? tenant->rows_run : 0);
        g_autofree char *turns = format_rows(tenant->active ? tenant->rows_in_turn : 0);

        g_string_append_printf(list, "%s%s/%s:%u:%.2f:%s:%s", i ? " " : "", cpus, id, tenant->row,
                               tenant_share(tenant), runs, turns);
    }
    return g_string_free(list, !list->len);
}

static int64_t slowest_switch_us(const struct node *node)
{
    int64_t slowest = 0;

    for (guint i = 0; i < node->shares->len; i++)
        slowest = MAX(slowest, ((const struct share *)node->shares->pdata[i])->switch_us);
    return slowest;
}

void node_describe(const struct nodes *nodes, const struct node *node, const char *server_name,
                   struct attrs *derived)
{
    struct amounts capacity = node_capacity(node);

    attrs_take(derived, "state", state_of(nodes, node));
    attrs_set_number(derived, "np", capacity.of[METRIC_CPUS] / AMOUNT_ONE);
    if (capacity.of[METRIC_GPUS])
        attrs_set_number(derived, "gpus", capacity.of[METRIC_GPUS] / AMOUNT_ONE);
    attrs_take(derived, "jobs", list_jobs(nodes, node, server_name));
    attrs_take(derived, "gang_jobs", list_seats(node->site, server_name));
    if (slowest_switch_us(node))
        attrs_set_number(derived, "gang_switch_us", slowest_switch_us(node));
    attrs_take(derived, "status", list_status(node));
}
