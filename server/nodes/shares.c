#include "server/nodes/shares.h"

#include "lib/base/error.h"
#include "lib/base/ranges.h"
#include "lib/model/cpu_groups.h"
#include "lib/wire/details.h"
#include "server/nodes/room.h"

static GArray *choose_free(const struct node *node, enum metric metric, int64_t amount)
{
    guint wanted = (guint)(amount / AMOUNT_ONE);
    guint span = (guint)(node->hosts[VIEW_ALL]->room.of[metric] / AMOUNT_ONE);
    g_autofree bool *busy = g_new0(bool, span + 1);
    GArray *indices = ranges_new();
    bool borrows = metric == METRIC_CPUS && node_free_room(node).of[metric] < amount;

    for (guint i = 0; wanted && i < node->shares->len; i++) {
        const struct share *share = node->shares->pdata[i];
        const GArray *taken = metric == METRIC_CPUS ? share->cpus : share->gpus;

        for (guint j = 0; j < taken->len && !(borrows && share->lent); j++)
            busy[MIN(ranges_at(taken, j), span)] = true;
    }

    g_autofree bool *chosen = g_memdup2(busy, (span + 1) * sizeof *busy);

    cpu_groups_choose(metric == METRIC_CPUS ? attrs_get(&node->status, STATUS_CPU_GROUPS) : NULL,
                      chosen, span, wanted);
    for (guint index = 0; index < span; index++)
        if (chosen[index] && !busy[index])
            g_array_append_val(indices, index);
    return indices;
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
    return attach(nodes, (struct share){
                             .job = job,
                             .node = node,
                             .amounts = *amounts,
                             .terms = terms,
                             .time_shared = shared_cpus != NULL,
                             .cpus = shared_cpus
                                       ? g_array_ref(shared_cpus)
                                       : choose_free(node, METRIC_CPUS, amounts->of[METRIC_CPUS]),
                             .gpus = choose_free(node, METRIC_GPUS, amounts->of[METRIC_GPUS]),
                             .boot_id = g_strdup(attrs_get(&node->notes, NODE_NOTE_BOOT_ID)),
                         });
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
    g_array_unref(share->gpus);
    g_free(share->boot_id);
    g_free(share);
}

void share_write(const struct share *share, struct attrs *part)
{
    attrs_set(part, "node", share->node->name);
    attrs_set(part, "boot_id", share->boot_id);
    attrs_take(part, "cpu_indices", ranges_format(share->cpus));
    attrs_take(part, "gpu_indices", ranges_format(share->gpus));
    attrs_set(part, "time_shared", share->time_shared ? "True" : NULL);
    attrs_set(part, "exclusive", share->terms.exclusive ? "True" : NULL);
    if (share->terms.threads) {
        attrs_set_number(part, "ranks", share->terms.ranks);
        attrs_set_number(part, "threads", share->terms.threads);
    }
    amounts_write(&share->amounts, part);
}

struct share *share_load(struct nodes *nodes, struct job_key job, const struct attrs *part,
                         GError **error)
{
    struct node *node = nodes_find(nodes, attrs_get(part, "node") ?: "", error);
    g_autoptr(GArray) cpus = ranges_parse(attrs_get(part, "cpu_indices") ?: "");
    g_autoptr(GArray) gpus = ranges_parse(attrs_get(part, "gpu_indices") ?: "");

    if (!node)
        return NULL;
    if (!cpus || !cpus->len || !gpus) {
        fail(error, PBSE_SYSTEM, "a job's CPUs on %s are not a list of indices", node->name);
        return NULL;
    }
    return attach(
        nodes, (struct share){job,
                              node,
                              amounts_read(part),
                              g_steal_pointer(&cpus),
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
    attrs_set_number(details, DETAIL_SHARE_CPUS, share->amounts.of[METRIC_CPUS]);
    attrs_set_number(details, DETAIL_SHARE_MEMORY,
                     amount_magnitude(METRIC_MEMORY, share->amounts.of[METRIC_MEMORY]));
    attrs_take(details, DETAIL_SHARE_CPU_INDICES, ranges_format(share->cpus));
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
