/* Sampling what the job uses, reporting that, and ending the job when it passes a limit. */
#include <sys/eventfd.h>

#include "lib/base/events.h"
#include "lib/wire/details.h"
#include "mom/keeper/keeper.h"

/* The kernel announces that memory has run out before it has chosen a victim. */
#define OOM_SETTLE_MS 20

static void await_next_sample(struct keeper *keeper)
{
    timer_start(keeper->sample_timer, meter_next_sample_ms(&keeper->meter, &keeper->job));
}

void keeper_note_process(void *context)
{
    struct keeper *keeper = context;

    if (!keeper->has_started)
        await_next_sample(keeper);
    keeper->has_started = true;
    keeper_renew_pause(keeper);
}

/* The server holds a job on several nodes to these limits, and needs fresh figures for that. */
static bool shares_a_limit(const struct job *job)
{
    return job_has_sisters(job) && (job_limit(job, "cput") || job_limit(job, "vmem"));
}

void keeper_measure(struct keeper *keeper)
{
    int exit_status;

    if (!keeper->measuring)
        return;
    keeper_renew_pause(keeper);
    keeper->oom_announced = false;
    meter_sample(&keeper->meter, &keeper->job, true);
    usage_write(&keeper->meter.usage, &keeper->progress);
    switcher_describe(keeper->switcher, &keeper->progress);
    attrs_set(&keeper->progress, DETAIL_LIMITED, shares_a_limit(&keeper->job) ? "True" : NULL);
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
    attrs_set(&keeper->progress, DETAIL_LIMITED, NULL);

    g_autofree char *breach = meter_breach(&keeper->meter, &keeper->job, &exit_status);

    if (breach)
        keeper_stop(keeper, exit_status, false, breach, keeper_own_kill_delay(keeper));
    else
        await_next_sample(keeper);
}

static void on_sample_due(evutil_socket_t unused, short what, void *keeper)
{
    keeper_measure(keeper);
}

static void on_oom_alarm(evutil_socket_t alarm, short what, void *context)
{
    struct keeper *keeper = context;

    eventfd_read(alarm, &(eventfd_t){0});
    if (!keeper->oom_announced)
        timer_start(keeper->sample_timer, OOM_SETTLE_MS);
    keeper->oom_announced = true;
}

struct event *keeper_watch_limits(struct keeper *keeper)
{
    return keeper->sample_timer = evtimer_new(keeper->loop, on_sample_due, keeper);
}

struct event *keeper_watch_memory(struct keeper *keeper)
{
    int alarm = keeper->job.cell.oom_alarm;
    struct event *event =
        alarm < 0 ? NULL
                  : event_new(keeper->loop, alarm, EV_READ | EV_PERSIST, on_oom_alarm, keeper);

    if (event)
        event_add(event, NULL);
    return event;
}
