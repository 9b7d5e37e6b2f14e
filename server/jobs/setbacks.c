#include "server/jobs/setbacks.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/model/pe.h"
#include "lib/wire/details.h"

#define MOST_FAILED_STARTS 6
#define MOST_AVOIDED 64
#define EXIT_AGAIN 99
#define EXIT_IN_ERROR 100

static void hold_for_owner(struct job *job)
{
    const char *holds = attribute_value(&job_attributes, &job->attributes, "Hold_Types");

    attrs_setf(&job->attributes, "Hold_Types", "%su%s", strchr(holds, 's') ? "s" : "",
               strchr(holds, 'o') ? "o" : "");
}

void setback_back_off(const struct jobs *jobs, struct job *job)
{
    int64_t failures = attrs_get_number(&job->notes, NOTE_FAILED_STARTS, 0) + 1;

    if (failures < MOST_FAILED_STARTS) {
        attrs_set_number(&job->notes, NOTE_FAILED_STARTS, failures);
        attrs_set_number(&job->notes, NOTE_RETRY_AT,
                         world_seconds(jobs->world) + (INT64_C(1) << failures));
        return;
    }
    attrs_set(&job->notes, NOTE_FAILED_STARTS, NULL);
    attrs_set(&job->notes, NOTE_AVOID, NULL);
    attrs_setf(&job->notes, NOTE_HELD_BY, "the server, after %d failed starts", MOST_FAILED_STARTS);
    hold_for_owner(job);
}

/* The pause keeps a script that always asks to run again from taking all of the server's time. */
const char *setback_asked_by_script(const struct jobs *jobs, struct job *job, int64_t exit_status)
{
    if (!job_is_sge(&job->attributes)
        || (exit_status != EXIT_AGAIN && exit_status != EXIT_IN_ERROR))
        return NULL;
    if (exit_status == EXIT_AGAIN) {
        attrs_set_number(&job->notes, NOTE_RETRY_AT, world_seconds(jobs->world) + 1);
        return "its script exited with status 99";
    }
    attrs_set(&job->notes, NOTE_HELD_BY, "the server, in error state");
    hold_for_owner(job);
    return "its script exited with status 100";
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

bool setback_forgive(struct job *job)
{
    bool was_set_back = attrs_get(&job->notes, NOTE_RETRY_AT) || attrs_get(&job->notes, NOTE_AVOID);

    attrs_set(&job->notes, NOTE_RETRY_AT, NULL);
    attrs_set(&job->notes, NOTE_AVOID, NULL);
    return was_set_back;
}
