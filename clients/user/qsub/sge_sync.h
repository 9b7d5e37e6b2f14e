/* What Grid Engine's qsub does once its job is in: -sync y and -now y. Each returns the status to
 * exit with. */
#pragma once

#include "lib/client/client.h"

/* Waits, and says how the job ended; or, if `range` is not NULL, each of its tasks. */
int sge_sync(struct client *client, const char *number, const char *range);
/* Deletes the job unless it has started. */
int sge_insist(struct client *client, const char *number);
