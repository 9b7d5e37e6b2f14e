/* Making the job's processes stand still, and letting them go on.
 *
 * A suspended job is stopped by signals, as in TORQUE. One that waits for its turn or its lease is
 * frozen, which it cannot notice; without a freezer, signals do for that too. */
#include <signal.h>

#include "mom/keeper/keeper.h"

/* Hooks run before and after the job, and stand still for nothing. A job that is being ended stands
 * still only for its rivals. */
static unsigned reasons_in_force(const struct keeper *keeper)
{
    return !keeper->services.takes_tasks ? 0
         : keeper->kill_at_us            ? keeper->pauses & PAUSE_GANG
                                         : keeper->pauses;
}

void keeper_apply_pauses(struct keeper *keeper)
{
    const struct cell *cell = &keeper->job.cell;
    unsigned reasons = reasons_in_force(keeper);
    bool stopped = reasons & ~(cell_can_freeze(cell) ? (unsigned)(PAUSE_GANG | PAUSE_LEASE) : 0);
    bool frozen = reasons && !stopped;

    /* On the way from one to the other, it never runs. */
    if (frozen && !keeper->frozen)
        cell_freeze(cell, true);
    if (stopped != keeper->stopped)
        keeper_signal_every_last_one(keeper, stopped ? SIGSTOP : SIGCONT);
    if (!frozen && keeper->frozen)
        cell_freeze(cell, false);
    keeper->stopped = stopped;
    keeper->frozen = frozen;
    meter_run_clock(&keeper->meter, keeper->has_started && keeper->measuring
                                        && !(reasons & ~(unsigned)PAUSE_SIGNALLED));
}

void keeper_pause(struct keeper *keeper, enum pause_reason reason, bool paused)
{
    keeper->pauses = paused ? keeper->pauses | reason : keeper->pauses & ~(unsigned)reason;
    keeper_apply_pauses(keeper);
}

void keeper_renew_pause(struct keeper *keeper)
{
    keeper_forget_processes(keeper);
    if (keeper->stopped)
        keeper_signal_every_last_one(keeper, SIGSTOP);
    keeper_apply_pauses(keeper);
}
