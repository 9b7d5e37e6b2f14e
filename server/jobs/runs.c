#include "server/jobs/runs.h"

#include <time.h>

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "server/jobs/gang.h"
#include "server/jobs/leases.h"
#include "server/jobs/notices.h"
#include "server/jobs/orders.h"
#include "server/jobs/pe_changes.h"
#include "server/jobs/pe_use.h"
#include "server/jobs/plan.h"
#include "server/jobs/setbacks.h"
#include "server/jobs/states.h"
#include "server/jobs/supply.h"
#include "server/nodes/shares.h"

#define LONGEST_REASON 4096
/* As in TORQUE, which leaves its user the time to mend it. */
#define STAGE_IN_RETRY_S 1800

static char *started_comment(int64_t when)
{
    return format_time("Job started on %a %b %d at %H:%M", when);
}

static void book_pieces(struct jobs *jobs, struct job *job, const GArray *pieces)
{
    for (guint i = 0; i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);

        g_ptr_array_add(job->shares, share_book(jobs->nodes, piece->host->owner, job->key,
                                                &piece->amounts, piece->terms, NULL));
    }
}

static void book_seats(struct jobs *jobs, struct job *job, const struct seating *seating)
{
    for (guint i = 0; i < seating->bookings->len; i++) {
        const struct booking *booking = &g_array_index(seating->bookings, struct booking, i);

        g_ptr_array_add(job->shares, share_book(jobs->nodes, booking->site->owner, job->key,
                                                &booking->amounts, booking->terms, booking->cpus));
    }
    attrs_set_number(&job->notes, NOTE_GANG_ROW, seating->row);
    gang_join(jobs, job, NULL);
}

void job_start(struct jobs *jobs, struct job *job, const struct placement *placement)
{
    struct attrs *attributes = &job->attributes;

    job_prepare_run(job);
    if (placement->pieces)
        book_pieces(jobs, job, placement->pieces);
    else
        book_seats(jobs, job, &placement->seating);
    if (resource_asked(attributes, "pe"))
        attrs_set_number(attributes, "Resource_List.pe_granted", job_slots(job));
    supply_book(jobs, job);
    attrs_take(attributes, "exec_host", shares_exec_host(job->shares));
    attrs_take(attributes, "exec_gpus", shares_exec_gpus(job->shares));
    attrs_take(attributes, "comment", started_comment(world_seconds(jobs->world)));
    attrs_set_number(attributes, "start_time", world_seconds(jobs->world));
    attrs_set_number(attributes, "start_count", attrs_get_number(attributes, "start_count", 0) + 1);
    attrs_set_number(&job->notes, NOTE_INCARNATION, (int64_t)jobs->world->incarnation);
    lease_grant(jobs, job);
    job_transition(jobs, job, EVENT_START);
    order_start(jobs, job, NULL);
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
    if (exit_status != JOB_EXIT_DELETED)
        principals_note_run(&jobs->principals, job->party, job_seconds_run(jobs, job));
    job_transition(jobs, job, EVENT_END);
}

static void requeue(struct jobs *jobs, struct job *job, const char *reason)
{
    static const char *const notes_of_run[] = {
        NOTE_STOP_KIND,     NOTE_STOP_REASON,  NOTE_STOP_STATUS,    NOTE_SUSPENDED_AT,
        NOTE_SUSPENDED_FOR, NOTE_PREEMPTED_BY, NOTE_PREEMPTED_UNTIL};
    g_auto(Attrs) before = attrs_copy(&job->attributes);
    g_autofree char *id = job_id(jobs, job);

    ATTRS_FOREACH (each, &before)
        if (list_contains("exec_host,exec_gpus,session_id,start_time,comment,backfilled", each.name)
            || attrs_member_of(each.name, DETAIL_USED))
            attrs_set(&job->attributes, each.name, NULL);
    attrs_set(&job->attributes, "Resource_List.pe_granted", NULL);
    pe_renew(jobs->config, &job->attributes);
    batch_log(jobs->world->batch, "job %s is requeued: %s", id, reason);
    job_note_event(jobs, job, "requeued: %s", reason);
    attrs_setf(&job->notes, NOTE_SETBACK, "%.*s", LONGEST_REASON, reason);
    for (size_t i = 0; i < G_N_ELEMENTS(notes_of_run); i++)
        attrs_set(&job->notes, notes_of_run[i], NULL);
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
        setback_back_off(jobs, job);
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
    attrs_setf(&job->notes, NOTE_STOP_REASON, "%.*s", LONGEST_REASON, reason);
    job_transition(jobs, job, EVENT_CHANGE);
    /* A script that cannot be told would take the death of its tasks for its own end. */
    if (job_first_node(job)->peer || !text_equal(kind, STOP_RERUN))
        order_stop(jobs, job, NULL);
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
    if (job->state != JOB_EXITING)
        attrs_set_number(&job->notes, NOTE_STOP_STATUS, JOB_EXIT_DELETED);
    wish_stop(jobs, job, STOP_DELETE, reason);
}

void job_abort(struct jobs *jobs, struct job *job, const char *reason)
{
    g_autofree char *id = job_id(jobs, job);

    batch_log(jobs->world->batch, "job %s is %s", id, reason);
    notice_account(jobs, job, ACCOUNT_ABORTED, NULL);
    notice_abort(jobs, job, reason);
    job_delete(jobs, job, reason, -1);
}

void job_purge(struct jobs *jobs, struct job *job, const char *reason)
{
    if (job->state != JOB_COMPLETE)
        job_delete(jobs, job, reason, 0);
    if (job_is_running(job))
        finish(jobs, job, JOB_EXIT_DELETED, reason);
    job_transition(jobs, job, EVENT_FORGET);
}

void job_rerun(struct jobs *jobs, struct job *job, const char *reason, bool force)
{
    job_stop(jobs, job, JOB_EXIT_LOST, true, reason);
    if (!force || job_first_node(job)->peer)
        return;
    /* A node that comes back has its run stopped as a stray. */
    order_stop(jobs, job, NULL);
    abandon(jobs, job, JOB_EXIT_LOST, reason);
}

void job_suspend(struct jobs *jobs, struct job *job, bool suspended)
{
    int64_t now = world_seconds(jobs->world);
    int64_t since = attrs_get_number(&job->notes, NOTE_SUSPENDED_AT, now);

    attrs_set_number(&job->notes, NOTE_SUSPENDED_FOR,
                     attrs_get_number(&job->notes, NOTE_SUSPENDED_FOR, 0) + now - since);
    attrs_set(&job->notes, NOTE_SUSPENDED_AT, NULL);
    if (suspended) {
        attrs_set_number(&job->notes, NOTE_SUSPENDED_AT, now);
    } else {
        attrs_set(&job->notes, NOTE_PREEMPTED_BY, NULL);
        attrs_set(&job->notes, NOTE_PREEMPTED_UNTIL, NULL);
    }
    if (job->run->tenant)
        gang_note_time_run(jobs, job);
    job_note_event(jobs, job, "%s", suspended ? "suspended" : "resumed");
    job_transition(jobs, job, suspended ? EVENT_SUSPEND : EVENT_RESUME);
    order_limits(jobs, job, NULL);
}

void job_stop(struct jobs *jobs, struct job *job, int64_t exit_status, bool rerun,
              const char *reason)
{
    if (attrs_get(&job->notes, NOTE_STOP_KIND))
        return;
    attrs_set_number(&job->notes, NOTE_STOP_STATUS, exit_status);
    wish_stop(jobs, job, rerun ? STOP_RERUN : STOP_FAIL, reason);
}

void job_end_run(struct jobs *jobs, struct job *job, const struct attrs *result)
{
    int64_t exit_status = attrs_get_number(result, DETAIL_EXIT_STATUS, JOB_EXIT_LOST);
    const char *reason = attrs_get(result, DETAIL_REASON);
    g_autofree char *stop_reason = g_strdup(attrs_get(&job->notes, NOTE_STOP_REASON));
    bool rerun = attrs_is_true(result, DETAIL_RERUN);

    /* The other nodes may have been stopped first, and the script have failed by that. */
    if (job->shares->len > 1 && exit_status && !reason
        && attrs_get(&job->notes, NOTE_STOP_STATUS)) {
        exit_status = attrs_get_number(&job->notes, NOTE_STOP_STATUS, 0);
        reason = stop_reason;
        rerun = text_equal(attrs_get(&job->notes, NOTE_STOP_KIND), STOP_RERUN);
    }
    if (attrs_is_true(result, DETAIL_STAGE_IN_FAILED) && !is_deleted(job)) {
        attrs_set_number(&job->attributes, "Execution_Time",
                         world_seconds(jobs->world) + STAGE_IN_RETRY_S);
        notice_mishap(jobs, job, "File stage in failed", reason ?: "");
    }
    if (attrs_is_true(result, DETAIL_UNDELIVERED) && !rerun)
        notice_mishap(jobs, job, "An error has occurred processing your job", reason ?: "");

    const char *asked =
        rerun || stop_reason ? NULL : setback_asked_by_script(jobs, job, exit_status);

    if (asked)
        requeue(jobs, job, asked);
    else if (rerun)
        abandon(jobs, job, exit_status, reason ?: "its run was stopped");
    else
        finish(jobs, job, exit_status, reason);
}
