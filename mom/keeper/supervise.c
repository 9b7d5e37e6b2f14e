/* Watching over a script, from its launch until the last of its processes is gone. */
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/process.h"
#include "lib/base/signals.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/keeper/keeper.h"
#include "mom/keeper/launch.h"
#include "mom/keeper/usage.h"

/* A process can fork between being listed and being killed, so the killing is repeated. */
#define KILL_AGAIN_MS 100

struct watch {
    struct keeper *keeper;
    struct launch launch;
    struct usage usage;
    struct event *sample_timer;
    struct event *kill_timer;
    gint64 kill_at_us; /* 0 until the processes have been asked to end */
    bool script_ended;
};

static int64_t own_kill_delay(const struct watch *watch)
{
    return attrs_get_number(&watch->keeper->job.spooled.order.job, DETAIL_KILL_DELAY, 0);
}

/* Asks every process to end, once. A later call can only bring the deadline forward. */
static void terminate(struct watch *watch, int64_t delay_s)
{
    int64_t delay_ms = MIN(delay_s, G_MAXINT32) * 1000;
    gint64 deadline = g_get_monotonic_time() + delay_ms * 1000;

    if (!watch->kill_at_us) {
        process_signal_descendants(SIGTERM, watch->launch.pid);
        process_signal_descendants(SIGCONT, watch->launch.pid);
    }
    if (!watch->kill_at_us || deadline < watch->kill_at_us) {
        watch->kill_at_us = deadline;
        timer_start(watch->kill_timer, delay_ms);
    }
}

static void on_kill_due(evutil_socket_t unused, short what, void *context)
{
    struct watch *watch = context;

    process_signal_descendants(SIGKILL, watch->launch.pid);
    timer_start(watch->kill_timer, KILL_AGAIN_MS);
}

/* The first cause of the job's end stands, unless that was only to run it again. */
static void stop(struct watch *watch, int exit_status, bool rerun, const char *cause,
                 int64_t delay_s)
{
    const struct attrs *result = &watch->keeper->result;
    g_autofree char *reason = g_strconcat("job killed: ", cause, NULL);

    if (!result->size || (attrs_is_true(result, DETAIL_RERUN) && !rerun))
        keeper_set_result(watch->keeper, exit_status, rerun, reason);
    terminate(watch, delay_s);
}

static void report(struct watch *watch, bool alive)
{
    struct keeper *keeper = watch->keeper;

    usage_sample(&watch->usage, alive);
    usage_describe(&watch->usage, &keeper->progress);
    if (alive)
        keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
}

static void on_sample_due(evutil_socket_t unused, short what, void *context)
{
    struct watch *watch = context;
    int exit_status;

    report(watch, true);

    g_autofree char *breach = usage_breach(&watch->usage, &watch->keeper->job, &exit_status);

    if (breach)
        stop(watch, exit_status, false, breach, own_kill_delay(watch));
    else
        timer_start(watch->sample_timer, usage_next_sample_ms(&watch->usage, &watch->keeper->job));
}

static void conclude_script(struct watch *watch, int wait_status)
{
    g_autofree char *cause = NULL;
    int exit_status = launch_conclude(&watch->keeper->job, &watch->launch, wait_status, &cause);
    g_autofree char *reason = cause ? g_strconcat("job could not start: ", cause, NULL) : NULL;

    watch->script_ended = true;
    if (!watch->keeper->result.size)
        keeper_set_result(watch->keeper, exit_status, false, reason);
}

static void on_child(evutil_socket_t signal, short what, void *context)
{
    struct watch *watch = context;
    struct keeper *keeper = watch->keeper;
    int status;
    pid_t child;

    while ((child = waitpid(-1, &status, WNOHANG)) > 0)
        if (child == watch->launch.pid && !watch->script_ended)
            conclude_script(watch, status);
    if (child < 0 && errno == ECHILD) {
        event_base_loopbreak(keeper->loop);
    } else if (watch->script_ended && !attrs_is_true(&keeper->progress, DETAIL_EXITING)) {
        attrs_set(&keeper->progress, DETAIL_EXITING, "True");
        report(watch, true);
        terminate(watch, own_kill_delay(watch));
    }
}

/* The keeper is told to end when the node shuts down. */
static void on_terminate(evutil_socket_t signal, short what, void *context)
{
    struct watch *watch = context;
    bool rerun = job_is_rerunnable(&watch->keeper->job);

    stop(watch, JOB_EXIT_LOST, rerun, "its node was shut down", own_kill_delay(watch));
}

static void on_order(void *context, enum message_type type, const struct attrs *details)
{
    struct watch *watch = context;

    if (type == MSG_ORDER_STOP) {
        stop(watch, (int)attrs_get_number(details, DETAIL_EXIT_STATUS, JOB_EXIT_DELETED),
             attrs_is_true(details, DETAIL_RERUN),
             attrs_get(details, DETAIL_REASON) ?: "by the server",
             attrs_get_number(details, DETAIL_KILL_DELAY, own_kill_delay(watch)));
    } else if (type == MSG_ORDER_SIGNAL) {
        process_signal_descendants(signal_number(attrs_get(details, OPTION_SIGNAL) ?: ""),
                                   watch->launch.pid);
    } else if (type == MSG_ORDER_LIMITS) {
        attrs_merge(&watch->keeper->job.spooled.order.job, details);
        timer_start(watch->sample_timer, 0);
    }
}

static bool begin(struct watch *watch, GError **error)
{
    struct keeper *keeper = watch->keeper;
    g_autofree char *cookie = g_uuid_string_random();
    g_auto(Attrs) mark = {0};

    attrs_set(&mark, "cookie", cookie);
    watch->usage.started_us = g_get_monotonic_time();
    return (prctl(PR_SET_CHILD_SUBREAPER, 1) == 0
            || fail_errno(error, "cannot adopt the job's orphans"))
        && spool_write(keeper->job.folder, SPOOL_STARTED, CODEC(attrs), &mark, error)
        && streams_open(&keeper->job, keeper->streams, error)
        && launch_script(&keeper->job, keeper->streams, cookie, &watch->launch, error);
}

void keeper_supervise(struct keeper *keeper)
{
    struct watch watch = {keeper};
    G_GNUC_UNUSED g_autoptr(Event) children = signal_watch(keeper->loop, SIGCHLD, on_child, &watch);
    G_GNUC_UNUSED g_autoptr(Event) shutdown =
        signal_watch(keeper->loop, SIGTERM, on_terminate, &watch);
    g_autoptr(Event) sample_timer = watch.sample_timer =
        evtimer_new(keeper->loop, on_sample_due, &watch);
    G_GNUC_UNUSED g_autoptr(Event) kill_timer = watch.kill_timer =
        evtimer_new(keeper->loop, on_kill_due, &watch);
    g_autoptr(GError) error = NULL;

    if (!begin(&watch, &error)) {
        /* A path of the user's will be no better next time. Anything else is the node's trouble. */
        keeper_fail_to_start(
            keeper, error->code == PBSE_BADATVAL ? JOB_EXIT_CANNOT_OPEN_OUTPUT : JOB_EXIT_RETRY,
            error);
        return;
    }
    attrs_set_number(&keeper->progress, DETAIL_SESSION, watch.launch.pid);
    report(&watch, false);
    timer_start(sample_timer, usage_next_sample_ms(&watch.usage, &keeper->job));
    keeper_run_loop(keeper, on_order, &watch);
    report(&watch, false);
    attrs_merge(&keeper->result, &keeper->progress);
    attrs_set(&keeper->result, DETAIL_EXITING, NULL);
}
