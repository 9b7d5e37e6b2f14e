#include "server/jobs/reports.h"

#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "server/jobs/gang.h"
#include "server/jobs/orders.h"
#include "server/jobs/runs.h"
#include "server/jobs/setbacks.h"
#include "server/jobs/states.h"
#include "server/nodes/shares.h"

struct job *jobs_find_run(const struct jobs *jobs, const struct run_id *run)
{
    struct job *job = jobs_find(jobs, run->job_id, NULL, NULL);

    return job && job_is_running(job) && job_incarnation(job) == run->incarnation
                && attrs_get_number(&job->attributes, "start_count", 0) == run->number
             ? job
             : NULL;
}

static bool is_being_stopped(const struct job *job)
{
    return attrs_get(&job->notes, NOTE_STOP_KIND) || job->state == JOB_EXITING;
}

/* What the first node waits for. Both orders are harmless to repeat. */
static void tell_first_node(struct jobs *jobs, const struct job *job)
{
    guint sisters = job->shares->len - 1;

    if (sisters && job->run->sisters_ready == sisters && !is_being_stopped(job))
        order_proceed(jobs, job);
    if (sisters && job->run->sisters_ended == sisters)
        order_conclude(jobs, job);
}

static void note_ready(struct jobs *jobs, struct job *job, struct share *share)
{
    if (share->ready)
        return;
    share->ready = true;
    if (share != job_share(job, 0) && ++job->run->sisters_ready == job->shares->len - 1)
        tell_first_node(jobs, job);
}

static struct usage whole_usage(const struct job *job)
{
    struct usage whole = job_share(job, 0)->usage;

    usage_add(&whole, &job->run->sisters_used, 1);
    return whole;
}

/* Measurements are not worth a commit of their own: the node repeats them after a restart. */
static void take_measurements(struct jobs *jobs, struct job *job, struct share *share,
                              const struct attrs *details)
{
    int64_t session = attrs_get_number(details, DETAIL_SESSION, 0);

    if (attrs_is_true(details, DETAIL_PROLOGUE_PASSED) && !share->ready)
        share->node->failed_prologues = 0;
    if (share == job_share(job, 0) && session > 0)
        attrs_set_number(&job->attributes, "session_id", session);
    if (!attrs_is_true(details, DETAIL_READY))
        return;

    struct usage now = usage_read(details);

    if (share != job_share(job, 0)) {
        usage_add(&job->run->sisters_used, &share->usage, -1);
        usage_add(&job->run->sisters_used, &now, 1);
    }
    share_set_usage(jobs->nodes, share, &now);
    share->switch_us = attrs_get_number(details, DETAIL_SWITCH_TIME, 0);
    now = whole_usage(job);
    usage_describe(&now, &job->attributes);
    note_ready(jobs, job, share);
}

/* Each keeper minds the walltime, but sees only its own part of the rest. */
static void enforce_sums(struct jobs *jobs, struct job *job)
{
    struct usage whole = whole_usage(job);
    int exit_status;

    whole.wall_ms = 0;

    g_autofree char *breach = usage_breach(&whole, &job->attributes, &exit_status);

    if (breach && !is_being_stopped(job))
        job_stop(jobs, job, exit_status, false, breach);
}

static void wind_down(struct jobs *jobs, struct job *job)
{
    if (job->state == JOB_EXITING)
        return;
    job_transition(jobs, job, EVENT_EXIT);
    for (guint i = 1; i < job->shares->len; i++)
        order_stop(jobs, job, job_share(job, i));
}

void runs_progress(struct jobs *jobs, const struct node *node, const struct run_note *report)
{
    struct job *job = jobs_find_run(jobs, &report->run);
    struct share *share = job ? share_of(node, job->key) : NULL;

    if (!share || share->ended)
        return;
    take_measurements(jobs, job, share, &report->details);
    gang_take_answer(jobs, job, share, attrs_get_number(&report->details, DETAIL_ANSWER, 0));
    if (attrs_is_true(&report->details, DETAIL_LIMITED))
        enforce_sums(jobs, job);
    if (attrs_is_true(&report->details, DETAIL_EXITING) && share == job_share(job, 0))
        wind_down(jobs, job);
}

/* A sister that gives a reason has ended by itself, and takes the job with it. One that was only
 * lost does not, if the job said that it can go on. */
static void end_sister(struct jobs *jobs, struct job *job, struct share *share,
                       const struct attrs *result)
{
    int64_t exit_status = attrs_get_number(result, DETAIL_EXIT_STATUS, JOB_EXIT_LOST);
    const char *reason = attrs_get(result, DETAIL_REASON);

    job->run->sisters_ended++;
    if (exit_status == JOB_EXIT_LOST && attrs_is_true(&job->attributes, "fault_tolerant")) {
        note_ready(jobs, job, share);
    } else if (reason && !job->run->sister_result.size) {
        job->run->sister_result = attrs_copy(result);
        if (!is_being_stopped(job))
            job_stop(jobs, job, exit_status,
                     exit_status == JOB_EXIT_RETRY
                         || (attrs_is_true(result, DETAIL_RERUN) && job_is_rerunnable(job)),
                     reason);
    }
}

/* The first node has taken a sister's reason over, unless it stopped waiting for it. */
static void end_whole_run(struct jobs *jobs, struct job *job)
{
    const struct run *run = job->run;
    bool over_limit =
        attrs_get_number(&run->sister_result, DETAIL_EXIT_STATUS, 0) <= JOB_EXIT_OVER_MEMORY;
    g_auto(Attrs) result = attrs_copy(
        over_limit && !attrs_get(&run->result, DETAIL_REASON) ? &run->sister_result : &run->result);

    job_end_run(jobs, job, &result);
}

/* It may free the share. */
static void end_share(struct jobs *jobs, struct job *job, struct share *share,
                      const struct attrs *result)
{
    bool is_first = share == job_share(job, 0);

    share->ended = true;
    gang_excuse(jobs, job, share);
    if (attrs_get(result, DETAIL_FAULT))
        setback_blame_node(jobs, job, share->node, result);
    if (is_first)
        job->run->result = attrs_copy(result);
    else
        end_sister(jobs, job, share, result);

    bool sisters_done = job->run->sisters_ended == job->shares->len - 1;

    if (sisters_done && job_share(job, 0)->ended)
        end_whole_run(jobs, job);
    else if (sisters_done)
        tell_first_node(jobs, job);
    else if (is_first)
        wind_down(jobs, job);
}

bool runs_end(struct jobs *jobs, struct node *node, const struct run_note *report, uint32_t id)
{
    struct job *job = jobs_find_run(jobs, &report->run);
    struct share *share = job ? share_of(node, job->key) : NULL;

    if (!share)
        return false;
    share->end_peer = node->peer;
    share->end_id = id;
    if (!share->ended) {
        take_measurements(jobs, job, share, &report->details);
        end_share(jobs, job, share, &report->details);
    }
    return true;
}

/* For a node that will never report. */
static void end_unreported(struct jobs *jobs, struct job *job, struct share *share, int exit_status,
                           bool rerun, const char *reason)
{
    g_auto(Attrs) result = {0};

    attrs_set_number(&result, DETAIL_EXIT_STATUS, exit_status);
    attrs_set(&result, DETAIL_RERUN, rerun ? "True" : NULL);
    attrs_set(&result, DETAIL_REASON, reason);
    share->given_up = true;
    end_share(jobs, job, share, &result);
}

/* A job with a lease must not run again while a sister's has yet to run out. */
void runs_give_up_on_sisters(struct jobs *jobs, struct job *job)
{
    if (attrs_get(&job->notes, NOTE_LEASE) && job_is_rerunnable(job)
        && job_incarnation(job) == jobs->world->incarnation
        && text_equal(attrs_get(&job->notes, NOTE_STOP_KIND), STOP_RERUN))
        return;
    for (guint i = 1; job_is_running(job) && i < job->shares->len; i++)
        if (!job_share(job, i)->ended && !job_share(job, i)->node->peer)
            end_unreported(jobs, job, job_share(job, i), 0, false, NULL);
}

void runs_give_up_on_node(struct jobs *jobs, struct job *job, struct share *share)
{
    g_autofree char *reason =
        g_strdup_printf("node %s was silent for longer than down_requeue_time", share->node->name);
    /* The script's result does not depend on a sister that is only cleaning up. */
    bool matters = share == job_share(job, 0) || job->state != JOB_EXITING;

    /* Should the node be back before the run is over, its keeper must not simply go on. */
    if (job->state != JOB_EXITING
        && (share == job_share(job, 0) || !attrs_is_true(&job->attributes, "fault_tolerant")))
        job_stop(jobs, job, JOB_EXIT_LOST, true, reason);
    end_unreported(jobs, job, share, matters ? JOB_EXIT_LOST : 0, matters, matters ? reason : NULL);
}

static void repeat_orders(struct jobs *jobs, const struct job *job, const struct share *share)
{
    bool is_first = share == job_share(job, 0);

    order_limits(jobs, job, share);
    if (job->run->tenant)
        order_turns(jobs, job, share);
    if (is_first ? attrs_get(&job->notes, NOTE_STOP_KIND) != NULL : is_being_stopped(job))
        order_stop(jobs, job, share);
    if (is_first)
        tell_first_node(jobs, job);
}

static void reconcile_share(struct jobs *jobs, struct share *share, bool in_spool)
{
    struct job *job = jobs_by_key(jobs, share->job);
    bool is_first = share == job_share(job, 0);
    bool rebooted = !text_equal(share->boot_id, attrs_get(&share->node->notes, NODE_NOTE_BOOT_ID));
    g_autofree char *restarted =
        g_strdup_printf("node %s was restarted while the job ran", share->node->name);

    if (in_spool) {
        repeat_orders(jobs, job, share);
    } else if (share->ended) {
        return;
    } else if (job_incarnation(job) != jobs->world->incarnation) {
        /* The run may have ended, and been acknowledged, after the store was copied. */
        end_unreported(jobs, job, share, JOB_EXIT_LOST, false,
                       "its result was lost when the store was restored");
    } else if (rebooted) {
        /* The spool is not synced, so it cannot show that the script never started. */
        end_unreported(jobs, job, share, JOB_EXIT_LOST, true, restarted);
    } else if (is_being_stopped(job)) {
        end_unreported(jobs, job, share, is_first ? JOB_EXIT_RETRY : 0, is_first,
                       is_first ? attrs_get(&job->notes, NOTE_STOP_REASON) : NULL);
    } else {
        order_start(jobs, job, share);
    }
}

void runs_reconcile(struct jobs *jobs, struct node *node, const struct node_report *report)
{
    g_autoptr(GHashTable) in_spool = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) shares = g_ptr_array_copy(node->shares, NULL, NULL);

    for (u_int i = 0; i < report->runs.runs_len; i++) {
        const struct run_note *note = &report->runs.runs_val[i];
        const struct job *job = jobs_find_run(jobs, &note->run);
        struct share *share = job ? share_of(node, job->key) : NULL;

        if (share)
            g_hash_table_add(in_spool, share);
        if (!share || share->given_up)
            order_stop_stray(jobs, node, &note->run);
        runs_progress(jobs, node, note);
    }
    for (guint i = 0; i < shares->len; i++)
        reconcile_share(jobs, shares->pdata[i], g_hash_table_contains(in_spool, shares->pdata[i]));
}
