/* Listing jobs whether or not they are past keep_completed. */
#pragma once

#include "lib/client/client.h"

/* The jobs that a query selects, each once, as struct object_status. Those that ended before
 * `since` may be left out. A job that the query names is unknown only if the history lacks it too.
 */
GPtrArray *list_with_history(struct client *client, struct status_args query, int64_t since,
                             GError **error);
/* Whether it was a person who ended a completed job, by its comment. */
bool job_was_deleted(const struct attrs *job);
/* What its comment says of a job's end; or NULL. */
const char *job_last_words(const struct attrs *job);
