/* The course of a run on one node, from its first mark in the spool to its last epilogue. */
#include <sys/prctl.h>

#include "lib/base/cgroups.h"
#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/log.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/job/environment.h"
#include "mom/job/launch.h"
#include "mom/job/rights.h"
#include "mom/job/sge_environment.h"
#include "mom/job/tmpdir.h"
#include "mom/job/trees.h"
#include "mom/keeper/errand.h"
#include "mom/keeper/hooks.h"
#include "mom/keeper/staging.h"

/* How long output is held back, past the kill delay, for sisters that the server has not accounted
 * for. The server waits for them in any case. */
#define SISTERS_PATIENCE_MS 30000
/* How long a job's end waits for its last output to reach the first node, or qpeek; and its user.
 */
#define OUTPUT_PATIENCE_MS 10000
#define TERMINAL_PATIENCE_MS 300000
/* A health check and two prologues. */
#define HOOKS_ON_A_SISTER 3

/* With a cgroup of the site's for jobs, the keeper goes there too, out of the mom's service. */
static bool leave_service(const struct job *job, GError **error)
{
    const char *root = job_setting(job, SETTING_CGROUP_ROOT);

    return !root || cgroup_join_daemons(root) || fail_errno(error, "cannot move into %s", root);
}

static bool set_up(struct keeper *keeper)
{
    struct job *job = &keeper->job;
    g_autoptr(GError) error = NULL;

    job->cookie = g_uuid_string_random();
    if (leave_service(job, &error) && tmpdir_make(job, &error)
        && keeper_mark_started(keeper, &error) && streams_open(job, keeper->streams, &error)
        && job_confine(job, &error) && environment_prepare(job, &error)
        && sge_environment_prepare(job, keeper->streams, &error)
        && services_open(&keeper->services, &error)
        && (!job_is_first(job) || launch_prepare(job, &error)))
        return true;
    /* A path of the user's will be no better next time. Anything else is the node's trouble. */
    if (error->code == PBSE_BADATVAL)
        keeper_fail_to_start(keeper, JOB_EXIT_CANNOT_OPEN_OUTPUT, NULL, error);
    else
        keeper_fail_to_start(keeper, JOB_EXIT_RETRY, FAULT_NODE, error);
    return false;
}

static bool all_is_ready(const struct keeper *keeper)
{
    return keeper->stopping
        || (switcher_is_ready(keeper->switcher)
            && (keeper->may_proceed || !job_is_first(&keeper->job)
                || !job_has_sisters(&keeper->job)));
}

static bool user_is_there(const struct keeper *keeper)
{
    return keeper->stopping || !keeper->services.terminal
        || terminal_is_attached(keeper->services.terminal);
}

/* Nothing has run yet, so it is safe to give up on a sister that is down. */
static bool await_start(struct keeper *keeper)
{
    int64_t patience_ms =
        HOOKS_ON_A_SISTER * hooks_time_limit_ms(&keeper->job) + SISTERS_PATIENCE_MS;
    g_autoptr(GError) error = NULL;

    if (keeper_wait(keeper, all_is_ready, patience_ms))
        return keeper_wait(keeper, user_is_there, FOREVER) && !keeper->stopping;
    fail(&error, PBSE_SYSTEM, "%s within %d s",
         switcher_is_ready(keeper->switcher) ? "its other nodes were not ready"
                                             : "the server gave it no turns",
         (int)(patience_ms / 1000));
    keeper_fail_to_start(keeper, JOB_EXIT_RETRY, NULL, error);
    return false;
}

/* What root's prologue leaves running is the site's, so the keeper adopts orphans only after it. */
static bool run_prologues(struct keeper *keeper)
{
    if (!hooks_run(keeper, HOOKS_BEFORE_AS_ROOT))
        return false;
    meter_discount_children(&keeper->meter);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    attrs_set(&keeper->progress, DETAIL_PROLOGUE_PASSED, "True");
    return hooks_run(keeper, HOOKS_BEFORE_AS_USER);
}

static void report_ready(struct keeper *keeper)
{
    keeper->services.takes_tasks = true;
    keeper->measuring = true;
    keeper_apply_pauses(keeper);
    attrs_set(&keeper->progress, DETAIL_READY, "True");
    usage_write(&keeper->meter.usage, &keeper->progress);
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
}

static bool is_stopping(const struct keeper *keeper)
{
    return keeper->stopping;
}

static bool script_has_ended(const struct keeper *keeper)
{
    return keeper->script_ended;
}

static bool is_over_or_stopping(const struct keeper *keeper)
{
    return keeper->script_ended || keeper->stopping;
}

static bool may_launch(const struct keeper *keeper)
{
    return keeper->stopping || keeper_has_lease(keeper);
}

/* An order that has been long on its way may be for a run that the server has given up since. */
static bool await_lease(struct keeper *keeper)
{
    return keeper_wait(keeper, may_launch, FOREVER) && !keeper->stopping;
}

static void run_script(struct keeper *keeper)
{
    g_autoptr(GError) error = NULL;

    if (!staging_note_launch(&keeper->job, &error)
        || !launch_script(&keeper->job, keeper->streams, &keeper->script, &error)) {
        keeper_fail_to_start(keeper, JOB_EXIT_RETRY, FAULT_NODE, error);
        return;
    }
    attrs_set_number(&keeper->progress, DETAIL_SESSION, keeper->script.pid);
    report_ready(keeper);
    if (keeper->services.terminal)
        terminal_announce(keeper->services.terminal);
    tasks_add_script(&keeper->services, keeper->script.pid);
    keeper_note_process(keeper);
    for (int signal = 1; signal <= 64; signal++)
        if (keeper->early_signals >> (signal - 1) & 1)
            keeper_signal(keeper, signal);
    keeper_wait(keeper, is_over_or_stopping, FOREVER);
    if (keeper->script_ended)
        return;
    switcher_release(keeper->switcher, FOREVER);
    if (keeper->deleted)
        hooks_run(keeper, HOOKS_BEFORE_CANCEL);
    keeper_terminate(keeper);
    keeper_wait(keeper, script_has_ended, FOREVER);
}

static bool has_no_more_tasks_to_take(const struct keeper *keeper)
{
    return keeper->script_ended || !keeper->services.takes_tasks || keeper->shutting_down;
}

/* A script that catches SIGTERM may still start tasks to clean up, until the kill delay is over. */
static void serve_tasks(struct keeper *keeper)
{
    report_ready(keeper);
    keeper_wait(keeper, is_stopping, FOREVER);
    keeper_terminate(keeper);
    if (!attrs_get(&keeper->result, DETAIL_REASON))
        keeper_wait(keeper, has_no_more_tasks_to_take, FOREVER);
}

static void end_processes(struct keeper *keeper)
{
    bool has_leftovers = !keeper_has_no_processes(keeper);

    keeper_note_full_spool(keeper);
    if (has_leftovers)
        meter_sample(&keeper->meter, &keeper->job, true);
    if (has_leftovers || (job_is_first(&keeper->job) && job_has_sisters(&keeper->job)))
        keeper_linger(keeper);
    keeper_clear_processes(keeper);
    keeper->measuring = false;
    meter_run_clock(&keeper->meter, false);
    meter_sample(&keeper->meter, &keeper->job, false);
    usage_write(&keeper->meter.usage, &keeper->progress);
}

/* Says whether the prologues were reached, and so whether the epilogues are due. */
static bool run_job(struct keeper *keeper)
{
    if (!set_up(keeper))
        return false;

    G_GNUC_UNUSED g_autoptr(Event) memory_watch = keeper_watch_memory(keeper);

    if (!await_lease(keeper) || !hooks_check_health(keeper) || !stage_in(keeper)
        || !await_start(keeper))
        return false;
    if (run_prologues(keeper) && await_lease(keeper))
        (job_is_first(&keeper->job) ? run_script : serve_tasks)(keeper);
    end_processes(keeper);
    return true;
}

static bool sisters_are_done(const struct keeper *keeper)
{
    return keeper->concluded || keeper->shutting_down;
}

static void await_sisters(struct keeper *keeper)
{
    if (!job_is_first(&keeper->job) || !job_has_sisters(&keeper->job))
        return;
    keeper_linger(keeper);
    keeper_wait(keeper, sisters_are_done,
                MIN(keeper->kill_delay_s, G_MAXINT32) * 1000 + SISTERS_PATIENCE_MS);
}

/* qsub -I tells its user itself. */
static void tell_reason(struct keeper *keeper)
{
    const char *reason = attrs_get(&keeper->result, DETAIL_REASON);

    if (reason && job_is_first(&keeper->job) && !job_is_interactive(&keeper->job)
        && !keeper_will_retry(keeper) && !spool_has(keeper->job.folder, SPOOL_CLEANED))
        streams_tell(&keeper->job, keeper->streams, reason);
}

static void run_epilogues(struct keeper *keeper)
{
    if (!hooks_exist(&keeper->job, HOOKS_AFTER_AS_USER)
        && !hooks_exist(&keeper->job, HOOKS_AFTER_AS_ROOT))
        return;
    keeper_linger(keeper);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    hooks_run(keeper, HOOKS_AFTER_AS_USER);
    keeper_clear_processes(keeper);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    hooks_run(keeper, HOOKS_AFTER_AS_ROOT);
    spool_write(keeper->job.folder, SPOOL_CLEANED, CODEC(attrs), &(struct attrs){0}, NULL);
}

static bool empty_tmpdir(const struct job *job, const void *unused, GError **error)
{
    tree_remove(job->tmpdir);
    return true;
}

static void tear_down(struct keeper *keeper)
{
    struct job *job = &keeper->job;
    g_autoptr(GError) error = NULL;

    if (!cell_remove(&job->cell, &error))
        log_failure(error, "job %s", job_id(job));
    if (tmpdir_remove(job))
        return;
    keeper_linger(keeper);
    if (!job->user || !errand_as_user(keeper, empty_tmpdir, NULL, "removing its TMPDIR", NULL)
        || !tmpdir_remove(job))
        log_line("job %s: cannot remove all of %s", job_id(job), job->tmpdir);
}

static bool all_has_arrived(const struct keeper *keeper)
{
    return services_are_idle(&keeper->services) || keeper->shutting_down;
}

static bool has_arrived_or_is_stopped(const struct keeper *keeper)
{
    return all_has_arrived(keeper) || keeper->stop_orders;
}

static void close_services(struct keeper *keeper)
{
    services_finish(&keeper->services);
    if (!all_has_arrived(keeper))
        keeper_linger(keeper);
    if (keeper->services.terminal)
        keeper_wait(keeper, has_arrived_or_is_stopped, TERMINAL_PATIENCE_MS);
    keeper_wait(keeper, all_has_arrived, keeper->services.terminal ? 1000 : OUTPUT_PATIENCE_MS);
    services_close(&keeper->services);
}

static bool reach_result(struct keeper *keeper, bool rebooted)
{
    struct job *job = &keeper->job;
    g_autoptr(GError) error = NULL;
    bool known = keeper_find_user(keeper, &error);

    /* With no way to take the user's rights, nothing is done in their name. */
    if (job->user && !job_try_users_rights(job, known ? &error : NULL)) {
        g_clear_pointer(&job->user, account_free);
        known = false;
    }
    if (job->user)
        streams_plan(job, keeper->streams);
    if (rebooted || spool_has(job->folder, SPOOL_STARTED) || spool_has(job->folder, SPOOL_RESULT))
        return keeper_take_over(keeper, rebooted);
    if (known)
        return run_job(keeper);
    /* A directory service that is down looks the same as a user who is missing. */
    keeper_fail_to_start(keeper, error->code == PBSE_PERM ? JOB_EXIT_CANNOT_START : JOB_EXIT_RETRY,
                         FAULT_NODE, error);
    return false;
}

void keeper_run_course(struct keeper *keeper, bool rebooted)
{
    bool epilogues_are_due = reach_result(keeper, rebooted);

    await_sisters(keeper);
    tell_reason(keeper);
    if (epilogues_are_due)
        run_epilogues(keeper);
    stage_out(keeper);
    tear_down(keeper);
    close_services(keeper);
    attrs_merge(&keeper->result, &keeper->progress);
}
