#include "server/jobs/placement.h"

#include "server/sched/shortage.h"

enum job_kind job_kind(const struct jobs *jobs, const struct job *job)
{
    return job_queue(jobs, job)->time_sharing ? KIND_TIME_SHARED : KIND_ORDINARY;
}

/* The hosts are emptied for the moment, which no other job can notice. */
static bool fits_without(struct jobs *jobs, enum view view, const struct request *request,
                         GHashTable *shunned, GArray **pieces)
{
    struct pool *pool = jobs->nodes->views[view];
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(struct piece));

    if (shunned)
        SET_FOREACH (struct node, node, shunned) {
            struct host *host = node->hosts[view];

            if (host) {
                g_array_append_vals(saved, &(struct piece){host, host->room}, 1);
                pool_set_room(pool, host, &(struct amounts){0});
            }
        }

    bool fits = resolve(pool, request, jobs->config->match_policy, pieces) == FITS;

    for (guint i = 0; i < saved->len; i++)
        pool_set_room(pool, g_array_index(saved, struct piece, i).host,
                      &g_array_index(saved, struct piece, i).amounts);
    return fits;
}

bool placement_find(struct jobs *jobs, const struct request *request, enum job_kind kind,
                    GHashTable *shunned, struct placement *placement)
{
    const struct config *config = jobs->config;

    if (kind == KIND_ORDINARY)
        return fits_without(jobs, VIEW_FREE, request, shunned,
                            placement ? &placement->pieces : NULL);
    return seating_find(jobs->nodes->matrix, request,
                        &(struct seating_rules){config->match_policy, config->gang_rows, shunned},
                        placement ? &placement->seating : NULL);
}

/* NULL if there are none. */
static GHashTable *nodes_to_avoid(struct jobs *jobs, const struct job *job)
{
    const char *list = attrs_get(&job->notes, NOTE_AVOID);

    if (!list)
        return NULL;

    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);

    for (char **name = names; *name; name++) {
        struct node *node = nodes_find(jobs->nodes, *name, NULL);

        if (node)
            g_hash_table_add(nodes, node);
    }
    return fits_without(jobs, VIEW_USABLE, job->waiter.cohort->request, nodes, NULL)
             ? g_steal_pointer(&nodes)
             : NULL;
}

bool placement_find_for(struct jobs *jobs, const struct job *job, GHashTable *shunned,
                        struct placement *placement)
{
    g_autoptr(GHashTable) avoided = nodes_to_avoid(jobs, job);

    if (avoided && shunned)
        SET_FOREACH (struct node, node, shunned)
            g_hash_table_add(avoided, node);
    return placement_find(jobs, job->waiter.cohort->request, job_kind(jobs, job),
                          avoided ?: shunned, placement);
}

char *placement_shortage(struct jobs *jobs, const struct request *request, enum job_kind kind)
{
    const struct config *config = jobs->config;
    enum match_policy policy = config->match_policy;

    if (kind == KIND_ORDINARY)
        return shortage_describe(jobs->nodes->views[VIEW_FREE], request, policy, true);
    if (matrix_row_count(jobs->nodes->matrix) == MOST_ROWS
        || seating_find(jobs->nodes->matrix, request, &(struct seating_rules){policy, MOST_ROWS},
                        NULL))
        return g_strdup_printf(
            "no row of the gang matrix has room for it, and the server's gang_rows is %u",
            config->gang_rows);

    g_autoptr(Pool) pool = seating_new_row_pool(jobs->nodes->matrix);

    return resolve(pool, request, policy, NULL) == FITS
             ? g_strdup("jobs that named no memory are using all that its nodes have")
             : shortage_describe(pool, request, policy, true);
}

void placement_clear(struct placement *placement)
{
    g_clear_pointer(&placement->pieces, g_array_unref);
    seating_clear(&placement->seating);
}
