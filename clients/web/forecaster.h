/* When waiting jobs are expected to start, as showstart tells it.
 *
 * For that the server rehearses all its jobs, so it is asked only about jobs that are being looked
 * at, only after a change, and for at most a fiftieth of the time. A thread does the asking until
 * the program ends. Each answer touches the feed. */
#pragma once

#include "clients/web/feed.h"

struct forecaster;

/* It takes over the client. */
struct forecaster *forecaster_start(struct feed *feed, struct client *client);
/* Notes that these waiting jobs are being looked at, and waits a moment for a forecast of them. The
 * result has the latest start_time for each id that has one. */
struct attrs forecaster_consult(struct forecaster *forecaster, const GPtrArray *ids);
