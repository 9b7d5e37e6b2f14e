#include "server/nodes/shares.h"

#include "lib/base/error.h"
#include "lib/base/ranges.h"
#include "lib/wire/details.h"
#include "server/nodes/portions.h"
#include "server/nodes/room.h"

static GArray *choose_gpus(const struct node *node, int64_t amount)
{
    guint count = amount ? (guint)(node->timetable.capacity.of[METRIC_GPUS] / AMOUNT_ONE) : 0;
    g_autofree bool *busy = g_new0(bool, count + 1);
    GArray *indices = ranges_new();

    for (guint i = 0; count && i < node->shares->len; i++) {
        const GArray *taken = ((const struct share *)node->shares->pdata[i])->gpus;

        for (guint j = 0; j < taken->len; j++)
            busy[MIN(ranges_at(taken, j), count)] = true;
    }
    for (guint index = 0; index < count && indices->len < amount / AMOUNT_ONE; index++)
        if (!busy[index])
            g_array_append_val(indices, index);
    return indices;
}

static void take_share(int64_t *room, guint count, const struct share *share)
{
    for (guint i = 0; i < (share->portions ?: share->cpus)->len; i++) {
        struct portion taken = share->portions
                                 ? portion_at(share->portions, i)
                                 : (struct portion){ranges_at(share->cpus, i), AMOUNT_ONE};

        room[MIN(taken.cpu, count)] -= taken.amount;
    }
}

/* It borrows from suspended jobs only if it must. One with no CPU at all is listed on the first. */
static void choose_cpus(struct share *share)
{
    const struct node *node = share->node;
    int64_t amount = share->amounts.of[METRIC_CPUS];
    guint count = (guint)(node->timetable.capacity.of[METRIC_CPUS] / AMOUNT_ONE);
    g_autofree int64_t *room = g_new(int64_t, count + 1);
    bool borrows = node_free_room(node).of[METRIC_CPUS] < amount;

    for (guint cpu = 0; cpu <= count; cpu++)
        room[cpu] = AMOUNT_ONE;
    for (guint i = 0; i < node->shares->len; i++)
        if (!(borrows && ((const struct share *)node->shares->pdata[i])->lent))
            take_share(room, count, node->shares->pdata[i]);
    share->portions =
        portions_choose(attrs_get(&node->status, STATUS_CPU_GROUPS), room, count, amount);
    share->cpus = portions_cpus(share->portions);
    if (amount && amount == share->cpus->len * AMOUNT_ONE)
        g_clear_pointer(&share->portions, g_array_unref);
    else if (share->cpus->len)
        g_array_set_size(share->cpus, MIN(share->cpus->len, amount_rounded_up(amount)));
    else
        g_array_append_vals(share->cpus, &(guint){0}, 1);
}

static struct share *attach(struct nodes *nodes, struct share draft)
{
    struct share *share = g_memdup2(&draft, sizeof draft);

    g_ptr_array_add(share->node->shares, share);
    node_recount(nodes, share->node);
    return share;
}

struct share *share_book(struct nodes *nodes, struct node *node, struct job_key job,
                         const struct amounts *amounts, struct terms terms, GArray *shared_cpus)
{
    struct share share = {
        .job = job,
        .node = node,
        .amounts = *amounts,
        .terms = terms,
        .time_shared = shared_cpus != NULL,
        .gpus = choose_gpus(node, amounts->of[METRIC_GPUS]),
        .boot_id = g_strdup(attrs_get(&node->notes, NODE_NOTE_BOOT_ID)),
    };

    if (shared_cpus)
        share.cpus = g_array_ref(shared_cpus);
    else
        choose_cpus(&share);
    return attach(nodes, share);
}

void share_lend(struct nodes *nodes, struct share *share, bool lent)
{
    share->lent = lent;
    node_recount(nodes, share->node);
}

void share_set_usage(struct nodes *nodes, struct share *share, const struct usage *usage)
{
    int64_t growth = usage->resident_bytes - share->usage.resident_bytes;

    share->usage = *usage;
    if (!growth || share->amounts.of[METRIC_MEMORY])
        return;
    node_recount(nodes, share->node);
    nodes->gains += growth < 0 && matrix_is_in_use(nodes->matrix);
}

void share_release(struct nodes *nodes, struct share *share)
{
    if (share->end_id)
        batch_send(nodes->world->batch, share->end_peer, MSG_REPLY, share->end_id,
                   reply_encode(MSG_RUN_END, NULL, NULL));
    g_ptr_array_remove_fast(share->node->shares, share);
    node_recount(nodes, share->node);
    nodes->gains++;
    share_free(share);
}

void share_free(struct share *share)
{
    g_array_unref(share->cpus);
    g_clear_pointer(&share->portions, g_array_unref);
    g_array_unref(share->gpus);
    g_free(share->boot_id);
    g_free(share);
}

void share_write(const struct nodes *nodes, const struct share *share, struct attrs *part)
{
    attrs_set(part, "node", share->node->name);
    attrs_set(part, "boot_id", share->boot_id);
    attrs_take(part, "cpu_indices", ranges_format(share->cpus));
    attrs_take(part, "cpu_portions", share->portions ? portions_format(share->portions) : NULL);
    attrs_take(part, "gpu_indices", ranges_format(share->gpus));
    attrs_set(part, "time_shared", share->time_shared ? "True" : NULL);
    attrs_set(part, "exclusive", share->terms.exclusive ? "True" : NULL);
    if (share->terms.threads) {
        attrs_set_number(part, "ranks", share->terms.ranks);
        attrs_set_number(part, "threads", share->terms.threads);
    }
    amounts_write(nodes->metrics, &share->amounts, part);
}

struct share *share_load(struct nodes *nodes, struct job_key job, const struct attrs *part,
                         GError **error)
{
    struct node *node = nodes_find(nodes, attrs_get(part, "node") ?: "", error);
    g_autoptr(GArray) cpus = ranges_parse(attrs_get(part, "cpu_indices") ?: "");
    g_autoptr(GArray) gpus = ranges_parse(attrs_get(part, "gpu_indices") ?: "");
    const char *parts = attrs_get(part, "cpu_portions");
    g_autoptr(GArray) portions = parts ? portions_parse(parts) : NULL;

    if (!node)
        return NULL;
    if (!cpus || !cpus->len || !gpus || (parts && !portions)) {
        fail(error, PBSE_SYSTEM, "a job's CPUs on %s are not a list of indices", node->name);
        return NULL;
    }
    return attach(
        nodes, (struct share){job,
                              node,
                              amounts_read(nodes->metrics, part),
                              g_steal_pointer(&cpus),
                              g_steal_pointer(&portions),
                              g_steal_pointer(&gpus),
                              g_strdup(attrs_get(part, "boot_id") ?: ""),
                              attrs_is_true(part, "time_shared"),
                              {attrs_is_true(part, "exclusive"), attrs_get_number(part, "ranks", 0),
                               attrs_get_number(part, "threads", 0)}});
}

struct share *share_of(const struct node *node, struct job_key job)
{
    for (guint i = 0; i < node->shares->len; i++)
        if (job_key_equal(&((const struct share *)node->shares->pdata[i])->job, &job))
            return node->shares->pdata[i];
    return NULL;
}

void share_describe(const struct share *share, struct attrs *details)
{
    g_autoptr(GArray) cpus = share_cpus_used(share);

    attrs_set_number(details, DETAIL_SHARE_CPUS, share->amounts.of[METRIC_CPUS]);
    attrs_set_number(details, DETAIL_SHARE_MEMORY,
                     amount_magnitude(METRIC_MEMORY, share->amounts.of[METRIC_MEMORY]));
    attrs_take(details, DETAIL_SHARE_CPU_INDICES, ranges_format(cpus));
    attrs_take(details, DETAIL_SHARE_GPU_INDICES, ranges_format(share->gpus));
    attrs_set_number(details, DETAIL_SHARE_NP,
                     share->node->hosts[VIEW_ALL]->room.of[METRIC_CPUS] / AMOUNT_ONE);
    if (share->terms.threads)
        attrs_set_number(details, DETAIL_SHARE_THREADS, share->terms.threads);
}

char *shares_ranks(const GPtrArray *shares)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < shares->len; i++) {
        const struct terms *terms = &((const struct share *)shares->pdata[i])->terms;

        if (terms->threads)
            g_string_append_printf(text, "%s%" G_GINT64_FORMAT, i ? "," : "", terms->ranks);
    }
    return g_string_free(text, !text->len);
}

char *shares_exec_host(const GPtrArray *shares)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = shares->pdata[i];
        g_autofree char *cpus = ranges_format(share->cpus);

        g_string_append_printf(text, "%s%s/%s", i ? "+" : "", share->node->name, cpus);
    }
    return g_string_free(text, FALSE);
}

char *shares_exec_gpus(const GPtrArray *shares)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = shares->pdata[i];

        for (guint j = 0; j < share->gpus->len; j++)
            g_string_append_printf(text, "%s%s-gpu/%u", text->len ? "+" : "", share->node->name,
                                   ranges_at(share->gpus, j));
    }
    return g_string_free(text, !text->len);
}
