#include <signal.h>
#include <string.h>

#include "lib/base/log.h"
#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/keeper/keeper.h"
#include "mom/protocol/verdict.h"

static void take_stop(struct keeper *keeper, const struct attrs *details)
{
    int exit_status = (int)attrs_get_number(details, DETAIL_EXIT_STATUS, JOB_EXIT_DELETED);
    int64_t delay_s = attrs_get_number(details, DETAIL_KILL_DELAY, keeper->kill_delay_s);

    keeper->stop_orders++;
    if (keeper->pauses & PAUSE_SUSPENDED)
        delay_s = MIN(delay_s, keeper_own_kill_delay(keeper));
    if (job_is_first(&keeper->job))
        keeper->deleted |= exit_status == JOB_EXIT_DELETED;
    else
        keeper->script_ended |= attrs_is_true(details, DETAIL_EXITING);
    verdict_take_stop(&keeper->result, details, job_is_first(&keeper->job));
    keeper_hasten(keeper, delay_s);
}

static void take_signal(struct keeper *keeper, const struct attrs *details)
{
    int signal = signal_number(attrs_get(details, OPTION_SIGNAL) ?: "");

    attrs_merge(&keeper->last_signal, details);
    if (keeper->switcher && !cell_can_freeze(&keeper->job.cell)
        && (signal == SIGSTOP || signal == SIGCONT))
        keeper_pause(keeper, PAUSE_SIGNALLED, signal == SIGSTOP);
    if (signal == SIGKILL)
        switcher_release(keeper->switcher, 0);
    else
        switcher_release_briefly(keeper->switcher);
    if (keeper->measuring)
        keeper_signal(keeper, signal);
    else if (signal > 0 && signal <= 64)
        keeper->early_signals |= UINT64_C(1) << (signal - 1);
}

/* After a restart of the node, only the spool says whether the job may run again. */
static void take_limits(struct keeper *keeper, const struct attrs *details)
{
    struct job *job = &keeper->job;
    bool was_rerunnable = job_is_rerunnable(job);

    attrs_merge(&job->spooled.order.job, details);
    if (job_is_rerunnable(job) != was_rerunnable)
        spool_write(job->folder, SPOOL_ORDER, CODEC(spooled_run), &job->spooled, NULL);
    keeper_pause(keeper, PAUSE_SUSPENDED, attrs_is_true(details, DETAIL_SUSPENDED));
    keeper_measure(keeper);
}

static void take_turns(struct keeper *keeper, const struct attrs *details)
{
    switcher_take(keeper->switcher, details);
}

static void take_proceed(struct keeper *keeper, const struct attrs *details)
{
    keeper->may_proceed = true;
}

static void take_conclusion(struct keeper *keeper, const struct attrs *details)
{
    keeper->concluded = true;
    keeper->sisters_used = usage_read(details);
    verdict_take_conclusion(&keeper->result, details);
}

static void take_message(struct keeper *keeper, const struct attrs *details)
{
    const char *streams = attrs_get(details, OPTION_STREAMS) ?: "e";
    const char *message = attrs_get(details, OPTION_MESSAGE) ?: "";

    if (strchr(streams, 'o'))
        streams_say(&keeper->job, keeper->streams, STREAM_OUTPUT, message);
    if (strchr(streams, 'e') && !(streams_are_one(keeper->streams) && strchr(streams, 'o')))
        streams_say(&keeper->job, keeper->streams, STREAM_ERROR, message);
}

void keeper_take_order(struct keeper *keeper, enum message_type type, const struct attrs *details)
{
    static const struct {
        enum message_type type;
        void (*take)(struct keeper *keeper, const struct attrs *details);
    } orders[] = {
        {MSG_ORDER_STOP, take_stop},           {MSG_ORDER_SIGNAL, take_signal},
        {MSG_ORDER_LIMITS, take_limits},       {MSG_ORDER_PROCEED, take_proceed},
        {MSG_ORDER_CONCLUDE, take_conclusion}, {MSG_ORDER_MESSAGE, take_message},
        {MSG_ORDER_TURNS, take_turns},         {MSG_ORDER_CLOCK, take_turns},
        {MSG_ORDER_LEASE, keeper_renew_lease},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i].type == type) {
            orders[i].take(keeper, details);
            return;
        }
    log_line("job %s: its keeper, of version " PACKAGE_VERSION ", knows no order of type %u",
             job_id(&keeper->job), type);
}
