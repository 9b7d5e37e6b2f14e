#include "server/nodes/room.h"

#include "lib/base/ranges.h"
#include "server/nodes/portions.h"

static guint cpu_count_of(const struct node *node)
{
    return (guint)(node->hosts[VIEW_ALL]->room.of[METRIC_CPUS] / AMOUNT_ONE);
}

GArray *share_cpus_used(const struct share *share)
{
    return share->portions ? portions_cpus(share->portions) : g_array_ref(share->cpus);
}

GArray *share_cpus_kept(const struct share *share)
{
    if (!share->terms.exclusive)
        return share_cpus_used(share);

    GArray *all = ranges_new();

    for (guint cpu = 0; cpu < cpu_count_of(share->node); cpu++)
        g_array_append_val(all, cpu);
    return all;
}

/* For each CPU, whether a share of that kind has it. */
static bool *cpus_held(const struct node *node, bool time_shared)
{
    guint count = cpu_count_of(node);
    bool *held = g_new0(bool, count + 1);

    for (guint i = 0; i < node->shares->len; i++) {
        const struct share *share = node->shares->pdata[i];

        if (share->time_shared != time_shared)
            continue;

        g_autoptr(GArray) cpus = share_cpus_kept(share);

        for (guint j = 0; j < cpus->len; j++)
            held[MIN(ranges_at(cpus, j), count)] = true;
    }
    return held;
}

/* Where time is shared, a job that named no memory counts for what it is using. The CPUs of
 * time-shared jobs are left to the caller. */
static struct amounts room_left(const struct node *node, bool for_time_shared)
{
    struct amounts room = node->hosts[VIEW_ALL]->room;

    for (guint i = 0; i < node->shares->len; i++) {
        const struct share *share = node->shares->pdata[i];
        struct amounts taken = share->amounts;

        if (share->time_shared)
            taken.of[METRIC_CPUS] = 0;
        else if (share->terms.exclusive)
            taken.of[METRIC_CPUS] = cpu_count_of(node) * AMOUNT_ONE;
        if (!taken.of[METRIC_MEMORY] && (for_time_shared || share->time_shared))
            taken.of[METRIC_MEMORY] = amount_from(METRIC_MEMORY, share->usage.resident_bytes);
        amounts_add(&room, &taken, -1);
    }
    return room;
}

static int64_t count_held(const struct node *node, const bool *held)
{
    int64_t count = 0;

    for (guint cpu = 0, end = cpu_count_of(node); cpu < end; cpu++)
        count += held[cpu];
    return count * AMOUNT_ONE;
}

static bool has_lent_cpus(const struct node *node)
{
    for (guint i = 0; i < node->shares->len; i++)
        if (((const struct share *)node->shares->pdata[i])->lent)
            return true;
    return false;
}

static int64_t shared_cpus(const struct node *node)
{
    g_autofree bool *shared = NULL;

    for (guint i = 0; !shared && i < node->shares->len; i++)
        if (((const struct share *)node->shares->pdata[i])->time_shared)
            shared = cpus_held(node, true);
    return shared ? count_held(node, shared) : 0;
}

/* An administrator may have set the capacity below what is in use. */
struct amounts node_free_room(const struct node *node)
{
    struct amounts room = room_left(node, false);
    g_autofree bool *held = has_lent_cpus(node) ? cpus_held(node, false) : NULL;

    /* Those that are lent are in two shares. */
    if (held)
        room.of[METRIC_CPUS] = cpu_count_of(node) * AMOUNT_ONE - count_held(node, held);
    room.of[METRIC_CPUS] -= shared_cpus(node);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        room.of[metric] = MAX(room.of[metric], 0);
    return room;
}

struct amounts node_room_with_loans(const struct node *node)
{
    struct amounts room = node_free_room(node);
    g_autofree bool *lent = cpus_held(node, false);

    for (guint i = 0; i < node->shares->len; i++) {
        const struct share *share = node->shares->pdata[i];
        g_autoptr(GArray) cpus = share_cpus_kept(share);

        for (guint j = 0; j < cpus->len && !share->lent; j++)
            lent[MIN(ranges_at(cpus, j), cpu_count_of(node))] = false;
    }
    room.of[METRIC_CPUS] += count_held(node, lent);
    return room;
}

/* Adds what the share keeps of each CPU. The last place is for those that the node no longer has.
 */
static void add_load(const struct share *share, int64_t *load)
{
    g_autoptr(GArray) cpus = share_cpus_kept(share);

    for (guint i = 0; i < cpus->len; i++)
        load[MIN(ranges_at(cpus, i), cpu_count_of(share->node))] +=
            share->portions && !share->terms.exclusive ? portion_at(share->portions, i).amount
                                                       : AMOUNT_ONE;
}

void share_add_borrowers(const struct share *share, GPtrArray *borrowers)
{
    const struct node *node = share->node;
    guint count = cpu_count_of(node);
    g_autofree int64_t *own = g_new0(int64_t, count + 1);
    g_autofree int64_t *of_all = g_new0(int64_t, count + 1);
    g_autofree int64_t *if_resumed = g_new0(int64_t, count + 1);

    add_load(share, own);
    for (guint i = 0; i < node->shares->len; i++) {
        const struct share *each = node->shares->pdata[i];

        add_load(each, of_all);
        if (each == share || !each->lent)
            add_load(each, if_resumed);
    }
    for (guint i = 0; i < node->shares->len; i++) {
        struct share *other = node->shares->pdata[i];
        const int64_t *load = other->lent ? of_all : if_resumed;
        g_autoptr(GArray) cpus = share_cpus_kept(other);
        bool borrows = false;

        for (guint j = 0; other != share && j < cpus->len; j++) {
            guint cpu = ranges_at(cpus, j);

            borrows |= cpu < count && own[cpu] && load[cpu] > AMOUNT_ONE;
        }
        if (borrows)
            g_ptr_array_add(borrowers, other);
    }
}

static bool has_exclusive_job(const struct node *node)
{
    for (guint i = 0; i < node->shares->len; i++)
        if (((const struct share *)node->shares->pdata[i])->terms.exclusive)
            return true;
    return false;
}

void node_recount(struct nodes *nodes, struct node *node)
{
    struct amounts room = node_free_room(node);
    struct amounts for_all_rows = room_left(node, true);

    if (node->hosts[VIEW_FREE]) {
        pool_set_room(nodes->views[VIEW_FREE], node->hosts[VIEW_FREE], &room);
        node->hosts[VIEW_FREE]->in_use = node->shares->len > 0;
        node->hosts[VIEW_FREE]->is_closed = has_exclusive_job(node);
    }
    for_all_rows.of[METRIC_GPUS] = room.of[METRIC_GPUS];
    site_set_room(nodes->matrix, node->site, node->hosts[VIEW_FREE] ? cpu_count_of(node) : 0,
                  cpus_held(node, false), &for_all_rows);
    nodes->epoch++;
    journal_note(nodes->world->journal, OBJECT_NODE, node->name, NULL);
}
