/* Delivering a job's spooled output. It is done by a process that has become the user, so it can
 * write only where the user can. What cannot be delivered is kept. */
#pragma once

#include "mom/keeper/keeper.h"

/* Returns when each stream is delivered or kept. The keeper's news says what was kept, and why. */
void deliver_streams(struct keeper *keeper);
/* Keeps what has been written, without trying to deliver it. */
void keep_streams(struct keeper *keeper);
/* Whether there is anything to deliver. */
bool streams_await_delivery(const struct job *job, const struct stream *streams);
