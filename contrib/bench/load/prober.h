/* Times the request of qstat JOB, 200 times a second over an open connection. It has a thread of
 * its own, so that the rest of the load does not delay it. */
#pragma once

#include "lib/client/address.h"

struct prober *prober_start(const struct address *server, int64_t last_job, GError **error);
/* Frees it. Returns the times in microseconds, as gint64, the shortest first. */
GArray *prober_stop(struct prober *prober, GError **error);
