#include "server/jobs/setbacks.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"

#define MOST_FAILED_STARTS 6
#define MOST_AVOIDED 64

void setback_back_off(const struct jobs *jobs, struct job *job)
{
    int64_t failures = attrs_get_number(&job->notes, NOTE_FAILED_STARTS, 0) + 1;
    const char *holds = attribute_value(&job_attributes, &job->attributes, "Hold_Types");

    if (failures < MOST_FAILED_STARTS) {
        attrs_set_number(&job->notes, NOTE_FAILED_STARTS, failures);
        attrs_set_number(&job->notes, NOTE_RETRY_AT,
                         world_seconds(jobs->world) + (INT64_C(1) << failures));
        return;
    }
    attrs_set(&job->notes, NOTE_FAILED_STARTS, NULL);
    attrs_set(&job->notes, NOTE_AVOID, NULL);
    attrs_setf(&job->notes, NOTE_HELD_BY, "the server, after %d failed starts", MOST_FAILED_STARTS);
    attrs_setf(&job->attributes, "Hold_Types", "%su%s", strchr(holds, 's') ? "s" : "",
               strchr(holds, 'o') ? "o" : "");
}

static GStrv avoided_names(const struct job *job)
{
    return g_strsplit(attrs_get(&job->notes, NOTE_AVOID) ?: "", ",", -1);
}

static void avoid(struct job *job, const struct node *node)
{
    const char *avoided = attrs_get(&job->notes, NOTE_AVOID);
    g_auto(GStrv) names = avoided_names(job);

    if (!list_contains(avoided, node->name) && g_strv_length(names) < MOST_AVOIDED)
        attrs_setf(&job->notes, NOTE_AVOID, "%s%s%s", avoided ?: "", avoided ? "," : "",
                   node->name);
}

/* A prologue that fails may only mean "not yet", so the job may try the node until that is ruled
 * out. After that it counts against no other node: the prologue may dislike the job. */
void setback_blame_node(struct jobs *jobs, struct job *job, struct node *node,
                        const struct attrs *result)
{
    int64_t limit = config_number(jobs->config, "prologue_failure_limit", 0);
    int64_t blames = attrs_get_number(&job->notes, NOTE_BLAMES, 0);

    if (!text_equal(attrs_get(result, DETAIL_FAULT), FAULT_PROLOGUE) || blames >= limit) {
        avoid(job, node);
        return;
    }
    /* Aborting a job is how a prologue turns a user away, so that counts only when users differ. */
    if (attrs_get_number(result, DETAIL_EXIT_STATUS, 0) == JOB_EXIT_ABORTED) {
        if (node->failed_prologues && text_equal(node->last_turned_away, job->party->user))
            return;
        node->last_turned_away = job->party->user;
    }
    attrs_set_number(&job->notes, NOTE_BLAMES, ++blames);
    if (++node->failed_prologues >= limit && !node_is_offline(node)) {
        g_autofree char *reason =
            g_strdup_printf("its prologue failed %d times in a row; last, %s",
                            node->failed_prologues, attrs_get(result, DETAIL_REASON) ?: "");

        node->failed_prologues = 0;
        node_take_offline(jobs->nodes, node, reason);
        attrs_set(&job->notes, NOTE_FAILED_STARTS, NULL);
    } else if (blames == limit) {
        avoid(job, node);
    }
}

/* The hosts are emptied for the moment, which no other job can notice. */
static bool fits_without(struct jobs *jobs, enum view view, const struct request *request,
                         char **names, GArray **placement)
{
    struct pool *pool = jobs->nodes->views[view];
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(struct piece));

    for (; *names; names++) {
        const struct node *node = nodes_find(jobs->nodes, *names, NULL);

        if (node && node->hosts[view]) {
            g_array_append_vals(saved, &(struct piece){node->hosts[view], node->hosts[view]->room},
                                1);
            pool_set_room(pool, node->hosts[view], &(struct amounts){0});
        }
    }

    bool fits = resolve(pool, request, jobs->config->match_policy, placement) == FITS;

    for (guint i = saved->len; i-- > 0;)
        pool_set_room(pool, g_array_index(saved, struct piece, i).host,
                      &g_array_index(saved, struct piece, i).amounts);
    return fits;
}

bool setback_resolve(struct jobs *jobs, const struct job *job, GArray **placement)
{
    const struct request *request = job->waiter.cohort->request;
    g_auto(GStrv) names = avoided_names(job);
    bool avoidable = *names && fits_without(jobs, VIEW_USABLE, request, names, NULL);

    return fits_without(jobs, VIEW_FREE, request, avoidable ? names : (char *[]){NULL}, placement);
}
