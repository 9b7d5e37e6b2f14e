#include "mom/keeper/switcher.h"

#include <sys/timerfd.h>
#include <unistd.h>

#include "lib/base/events.h"
#include "lib/base/log.h"
#include "lib/wire/details.h"
#include "mom/keeper/keeper.h"
#include "mom/keeper/urgency.h"
#include "mom/protocol/rota.h"
#include "mom/protocol/server_clock.h"

#define BRIEF_RELEASE_US 250000
/* So that signalling a job is no way to take its rivals' time: 5 s, and a twentieth of its age. */
#define FIRST_ALLOWANCE_US 5000000
#define AGE_PER_ALLOWANCE 20
/* The switch time is a running mean, in which the latest weighs one in this many. */
#define SWITCHES_AVERAGED 16

/* Times are of node_clock_us(). */
struct switcher {
    struct keeper *keeper;
    struct rota rota;
    int timer;
    struct event *timer_watch;
    gint64 due_us;
    gint64 born_us;
    gint64 released_until_us;
    gint64 released_briefly_us; /* in all */
    struct urgency urgency;
    int switches;
    gint64 switch_us;
};

/* libevent's own timers go by a clock that ticks every few milliseconds. This one is set past
 * the C library, as its clock is read. */
static void wake_at(struct switcher *switcher, gint64 due_us)
{
    struct {
        struct __kernel_old_timespec interval;
        struct __kernel_old_timespec due;
    } when = {0};

    if (due_us != NEVER_US) {
        when.due.tv_sec = due_us / G_USEC_PER_SEC;
        when.due.tv_nsec = due_us % G_USEC_PER_SEC * 1000;
    }
    switcher->due_us = due_us;
    syscall(SYS_timerfd_settime, switcher->timer, TFD_TIMER_ABSTIME, &when, NULL);
}

static gint64 next_event_us(const struct switcher *switcher, gint64 now_us)
{
    if (!switcher->keeper->mom)
        return NEVER_US;

    gint64 next = rota_next_us(&switcher->rota, now_us);

    return switcher->released_until_us > now_us ? MIN(next, switcher->released_until_us) : next;
}

void switcher_update(struct switcher *switcher)
{
    if (!switcher)
        return;

    gint64 now_us = node_clock_us();
    bool is_out_of_turn = rota_advance(&switcher->rota, now_us);

    keeper_pause(switcher->keeper, PAUSE_GANG,
                 is_out_of_turn && switcher->keeper->mom && now_us >= switcher->released_until_us);
    wake_at(switcher, next_event_us(switcher, now_us));
}

static void on_timer(evutil_socket_t timer, short what, void *context)
{
    struct switcher *switcher = context;
    const struct keeper *keeper = switcher->keeper;
    unsigned pauses = keeper->pauses;
    gint64 due_us = switcher->due_us;
    uint64_t expirations;

    if (read(timer, &expirations, sizeof expirations) < 0)
        return;
    switcher_update(switcher);
    /* SIGCONT hands the CPU to the job, and when the keeper gets it back says nothing of the
     * switch. */
    if (keeper->pauses == pauses || !keeper->measuring
        || (!keeper->stopped && !cell_can_freeze(&keeper->job.cell)))
        return;
    switcher->switches = MIN(switcher->switches + 1, SWITCHES_AVERAGED);
    switcher->switch_us += (node_clock_us() - due_us - switcher->switch_us) / switcher->switches;
    if (switcher->switches == 1)
        timer_start(keeper->sample_timer, 0);
}

struct switcher *switcher_new(struct keeper *keeper)
{
    if (!job_is_time_shared(&keeper->job))
        return NULL;

    struct switcher *switcher = g_new(struct switcher, 1);

    *switcher = (struct switcher){
        keeper,
        .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .born_us = node_clock_us(),
    };
    if (switcher->timer < 0) {
        log_line("job %s will take no turns, for lack of a timer", job_id(&keeper->job));
        g_free(switcher);
        return NULL;
    }
    switcher->timer_watch =
        event_new(keeper->loop, switcher->timer, EV_READ | EV_PERSIST, on_timer, switcher);
    event_add(switcher->timer_watch, NULL);
    rota_take(&switcher->rota, &keeper->job.spooled.order.job, switcher->born_us);
    return switcher;
}

void switcher_free(struct switcher *switcher)
{
    event_free(switcher->timer_watch);
    close(switcher->timer);
    g_free(switcher);
}

void switcher_take(struct switcher *switcher, const struct attrs *details)
{
    if (!switcher)
        return;

    struct keeper *keeper = switcher->keeper;
    int64_t question = rota_take(&switcher->rota, details, node_clock_us());

    switcher_update(switcher);
    if (!question)
        return;
    attrs_set_number(&keeper->progress, DETAIL_ANSWER, question);
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
}

bool switcher_is_ready(const struct switcher *switcher)
{
    return !switcher || switcher->rota.turns.slots || !switcher->keeper->mom;
}

void switcher_release(struct switcher *switcher, int64_t duration_ms)
{
    if (!switcher)
        return;
    switcher->released_until_us =
        duration_ms == FOREVER
            ? NEVER_US
            : node_clock_us() + MAX(MIN(duration_ms, G_MAXINT32) * 1000, BRIEF_RELEASE_US);
    switcher_update(switcher);
}

void switcher_release_briefly(struct switcher *switcher)
{
    gint64 now_us = node_clock_us();

    if (!switcher || switcher->released_until_us > now_us + BRIEF_RELEASE_US
        || switcher->released_briefly_us
               >= FIRST_ALLOWANCE_US + (now_us - switcher->born_us) / AGE_PER_ALLOWANCE)
        return;
    switcher->released_briefly_us +=
        now_us + BRIEF_RELEASE_US - MAX(now_us, switcher->released_until_us);
    switcher_release(switcher, 0);
}

void switcher_mind_priority(struct switcher *switcher)
{
    if (switcher)
        urgency_review(&switcher->urgency);
}

void switcher_describe(const struct switcher *switcher, struct attrs *progress)
{
    if (switcher && switcher->switches)
        attrs_set_number(progress, DETAIL_SWITCH_TIME, switcher->switch_us);
}
