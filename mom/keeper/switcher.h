/* Stops and starts a time-shared job at the edges of its turns. It goes by the server's clock, and
 * needs no message to do so. While there is no mom to bring it new turns, it lets the job run. */
#pragma once

#include <event2/event.h>

#include "lib/model/attrs.h"

struct keeper;
struct switcher;

/* NULL for a job that is not time-shared. The other functions take that, and do nothing. */
struct switcher *switcher_new(struct keeper *keeper);
void switcher_free(struct switcher *switcher);

/* The details of MSG_ORDER_TURNS or MSG_ORDER_CLOCK. */
void switcher_take(struct switcher *switcher, const struct attrs *details);
/* Call it when a mom has come or gone. */
void switcher_update(struct switcher *switcher);
/* Whether the job may start: it has its turns, or no mom to get any from. */
bool switcher_is_ready(const struct switcher *switcher);

/* Lets the job run out of turn from now, for so long or FOREVER, so that it can end. */
void switcher_release(struct switcher *switcher, int64_t duration_ms);
/* Lets it run for a moment, to act on a signal. */
void switcher_release_briefly(struct switcher *switcher);

/* Call it at each turn of the loop. */
void switcher_mind_priority(struct switcher *switcher);
/* Adds DETAIL_SWITCH_TIME, once there has been a switch. */
void switcher_describe(const struct switcher *switcher, struct attrs *progress);

typedef struct switcher Switcher;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Switcher, switcher_free)
