/* A run with a lease goes on only while the server keeps hearing from its node, since otherwise the
 * server may have started the job elsewhere. The keeper minds that itself, as the mom may be what
 * has failed. */
#include "lib/base/events.h"
#include "lib/base/log.h"
#include "lib/wire/details.h"
#include "mom/keeper/keeper.h"
#include "mom/protocol/server_clock.h"

static int64_t lease_ms(const struct keeper *keeper)
{
    return attrs_get_number(&keeper->job.spooled.order.job, DETAIL_LEASE, 0);
}

bool keeper_has_lease(const struct keeper *keeper)
{
    return !lease_ms(keeper) || node_clock_us() < keeper->lease_until_us;
}

static void review_lease(struct keeper *keeper)
{
    bool holds = keeper_has_lease(keeper);

    if (holds)
        timer_start(keeper->lease_timer, (keeper->lease_until_us - node_clock_us()) / 1000 + 1);
    keeper_pause(keeper, PAUSE_LEASE, !holds);
}

/* A job that is being ended is not frozen, so it loses the rest of its kill delay. */
static void on_lease_due(evutil_socket_t unused, short what, void *context)
{
    struct keeper *keeper = context;

    review_lease(keeper);
    if (!(keeper->pauses & PAUSE_LEASE))
        return;
    log_line("job %s is frozen until the server is back in touch", job_id(&keeper->job));
    if (keeper->stopping)
        keeper_hasten(keeper, 0);
}

struct event *keeper_watch_lease(struct keeper *keeper)
{
    return keeper->lease_timer = evtimer_new(keeper->loop, on_lease_due, keeper);
}

void keeper_renew_lease(struct keeper *keeper, const struct attrs *details)
{
    keeper->lease_until_us =
        MAX(keeper->lease_until_us,
            attrs_get_number(details, DETAIL_LEASE_FROM, 0) + lease_ms(keeper) * 1000);
    review_lease(keeper);
}
