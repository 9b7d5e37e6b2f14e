#include "server/jobs/runs.h"

#include <time.h>

#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "server/jobs/orders.h"
#include "server/jobs/states.h"
#include "server/nodes/shares.h"

/* A job whose start keeps failing waits twice as long each time, and is then held. */
#define MOST_FAILED_STARTS 6
#define LONGEST_REASON 4096

static char *started_comment(int64_t when)
{
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(when);

    return g_date_time_format(local, "Job started on %a %b %d at %H:%M");
}

void job_start(struct jobs *jobs, struct job *job, const GArray *placement)
{
    struct attrs *attributes = &job->attributes;

    job->shares = g_ptr_array_sized_new(placement->len);
    for (guint i = 0; i < placement->len; i++) {
        const struct piece *piece = &g_array_index(placement, struct piece, i);

        g_ptr_array_add(job->shares,
                        share_book(jobs->nodes, piece->host->owner, job->number, &piece->amounts));
    }
    attrs_take(attributes, "exec_host", shares_exec_host(job->shares));
    attrs_take(attributes, "exec_gpus", shares_exec_gpus(job->shares));
    attrs_take(attributes, "comment", started_comment(world_seconds(jobs->world)));
    attrs_set_number(attributes, "start_time", world_seconds(jobs->world));
    attrs_set_number(attributes, "start_count", attrs_get_number(attributes, "start_count", 0) + 1);
    attrs_set_number(&job->notes, NOTE_INCARNATION, (int64_t)jobs->world->incarnation);
    job_transition(jobs, job, EVENT_START);
    order_start(jobs, job);
}

static void set_comment(struct job *job, const char *reason)
{
    g_autofree char *line = text_printable(reason);

    attrs_setf(&job->attributes, "comment", "%c%.*s", g_ascii_toupper(*line), LONGEST_REASON,
               line + (*line != '\0'));
}

static void finish(struct jobs *jobs, struct job *job, int64_t exit_status, const char *reason)
{
    int64_t now = world_seconds(jobs->world);

    if (reason)
        set_comment(job, reason);
    attrs_set_number(&job->attributes, "exit_status", exit_status);
    attrs_setf(&job->attributes, "total_runtime", "%.6f",
               (double)(now - attrs_get_number(&job->attributes, "start_time", now)));
    job_transition(jobs, job, EVENT_END);
}

static void back_off(const struct jobs *jobs, struct job *job)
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
    attrs_setf(&job->notes, NOTE_HELD_BY, "the server, after %d failed starts", MOST_FAILED_STARTS);
    attrs_setf(&job->attributes, "Hold_Types", "%su%s", strchr(holds, 's') ? "s" : "",
               strchr(holds, 'o') ? "o" : "");
}

static void requeue(struct jobs *jobs, struct job *job, const char *reason)
{
    g_auto(Attrs) before = attrs_copy(&job->attributes);

    ATTRS_FOREACH (each, &before)
        if (list_contains("exec_host,exec_gpus,session_id,start_time,comment", each.name)
            || attrs_member_of(each.name, DETAIL_USED))
            attrs_set(&job->attributes, each.name, NULL);
    batch_log(jobs->world->batch, "job %" G_GUINT64_FORMAT " is requeued: %s", job->number, reason);
    attrs_setf(&job->notes, NOTE_SETBACK, "%.*s", LONGEST_REASON, reason);
    attrs_set(&job->notes, NOTE_STOP_KIND, NULL);
    attrs_set(&job->notes, NOTE_STOP_REASON, NULL);
    job_transition(jobs, job, EVENT_REQUEUE);
}

static bool is_deleted(const struct job *job)
{
    return text_equal(attrs_get(&job->notes, NOTE_STOP_KIND), STOP_DELETE);
}

/* Ends a run that came to nothing. A job that was deleted never runs again, and one that is not
 * rerunnable does so only if its script never started. */
static void abandon(struct jobs *jobs, struct job *job, int64_t exit_status, const char *reason)
{
    if (is_deleted(job)) {
        finish(jobs, job, JOB_EXIT_DELETED, attrs_get(&job->notes, NOTE_STOP_REASON));
    } else if (exit_status == JOB_EXIT_RETRY) {
        back_off(jobs, job);
        requeue(jobs, job, reason);
    } else if (job_is_rerunnable(job)) {
        requeue(jobs, job, reason);
    } else {
        finish(jobs, job, exit_status, reason);
    }
}

static void wish_stop(struct jobs *jobs, struct job *job, const char *kind, const char *reason)
{
    attrs_set(&job->notes, NOTE_STOP_KIND, kind);
    attrs_set(&job->notes, NOTE_STOP_REASON, reason);
    job_transition(jobs, job, EVENT_CHANGE);
    order_stop(jobs, job);
}

void job_delete(struct jobs *jobs, struct job *job, const char *reason, int64_t delay_s)
{
    if (!job_is_running(job)) {
        set_comment(job, reason);
        job_transition(jobs, job, EVENT_CANCEL);
        return;
    }
    attrs_set(&job->notes, NOTE_STOP_DELAY, NULL);
    if (delay_s >= 0)
        attrs_set_number(&job->notes, NOTE_STOP_DELAY, delay_s);
    wish_stop(jobs, job, STOP_DELETE, reason);
}

void job_purge(struct jobs *jobs, struct job *job, const char *reason)
{
    if (job->state != JOB_COMPLETE)
        job_delete(jobs, job, reason, 0);
    if (job_is_running(job))
        finish(jobs, job, JOB_EXIT_DELETED, reason);
    job_transition(jobs, job, EVENT_FORGET);
}

static struct job *job_of_run(const struct jobs *jobs, const struct node *node,
                              const struct run_id *run)
{
    struct job *job = jobs_find(jobs, run->job_id, NULL);

    return job && job_is_running(job) && job_first_node(job) == node
                && job_incarnation(job) == run->incarnation
                && attrs_get_number(&job->attributes, "start_count", 0) == run->number
             ? job
             : NULL;
}

/* Measurements are not worth a commit of their own: the node repeats them after a restart. */
static void take_measurements(struct job *job, const struct attrs *details)
{
    ATTRS_FOREACH (each, details) {
        g_auto(Field) field = {0};
        bool measured =
            text_equal(each.name, DETAIL_SESSION) || attrs_member_of(each.name, DETAIL_USED);

        if (measured && field_find(&job_attributes, each.name, &field, NULL))
            attrs_take(&job->attributes, field.name, field_parse(&field, each.value, NULL));
    }
}

void runs_progress(struct jobs *jobs, const struct node *node, const struct run_note *report)
{
    struct job *job = job_of_run(jobs, node, &report->run);

    if (!job)
        return;
    take_measurements(job, &report->details);
    if (attrs_is_true(&report->details, DETAIL_EXITING) && job->state == JOB_RUNNING)
        job_transition(jobs, job, EVENT_EXIT);
}

void runs_end(struct jobs *jobs, const struct node *node, const struct run_note *report)
{
    struct job *job = job_of_run(jobs, node, &report->run);
    int64_t exit_status = attrs_get_number(&report->details, DETAIL_EXIT_STATUS, JOB_EXIT_LOST);
    const char *reason = attrs_get(&report->details, DETAIL_REASON);

    if (!job)
        return;
    take_measurements(job, &report->details);
    if (attrs_is_true(&report->details, DETAIL_RERUN))
        abandon(jobs, job, exit_status, reason ?: "its run was stopped");
    else
        finish(jobs, job, exit_status, reason);
}

/* The job goes on without a node other than its first only if it said that it can. */
static void lose_sister(struct jobs *jobs, struct job *job, const char *reason)
{
    if (!attrs_is_true(&job->attributes, "fault_tolerant")
        && !attrs_get(&job->notes, NOTE_STOP_KIND))
        wish_stop(jobs, job, job_is_rerunnable(job) ? STOP_RERUN : STOP_FAIL, reason);
}

static void reconcile_share(struct jobs *jobs, const struct share *share, bool in_spool)
{
    struct job *job = jobs_by_number(jobs, share->job);
    bool rebooted = !text_equal(share->boot_id, attrs_get(&share->node->notes, NODE_NOTE_BOOT_ID));
    const char *stop_kind = attrs_get(&job->notes, NOTE_STOP_KIND);
    g_autofree char *restarted =
        g_strdup_printf("node %s was restarted while the job ran", share->node->name);

    if (share->node != job_first_node(job)) {
        if (rebooted)
            lose_sister(jobs, job, restarted);
    } else if (in_spool) {
        order_limits(jobs, job);
        if (stop_kind)
            order_stop(jobs, job);
    } else if (job_incarnation(job) != jobs->world->incarnation) {
        /* The run may have ended, and been acknowledged, after the store was copied. */
        finish(jobs, job, JOB_EXIT_LOST, "its result was lost when the store was restored");
    } else if (rebooted) {
        /* The spool is not synced, so it cannot show that the script never started. */
        abandon(jobs, job, JOB_EXIT_LOST, restarted);
    } else if (stop_kind) {
        abandon(jobs, job, JOB_EXIT_RETRY, attrs_get(&job->notes, NOTE_STOP_REASON));
    } else {
        order_start(jobs, job);
    }
}

void runs_reconcile(struct jobs *jobs, struct node *node, const struct node_report *report)
{
    g_autoptr(GHashTable) in_spool = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) shares = g_ptr_array_copy(node->shares, NULL, NULL);

    for (u_int i = 0; i < report->runs.runs_len; i++) {
        const struct run_note *note = &report->runs.runs_val[i];
        struct job *job = job_of_run(jobs, node, &note->run);

        if (job)
            g_hash_table_add(in_spool, &job->number);
        else
            order_stop_stray(jobs, node, &note->run);
        runs_progress(jobs, node, note);
    }
    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = shares->pdata[i];

        reconcile_share(jobs, share, g_hash_table_contains(in_spool, &share->job));
    }
}
