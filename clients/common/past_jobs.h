/* Listing jobs whether or not they are past keep_completed. */
#pragma once

#include "lib/client/client.h"

/* Copies of the jobs of several listings, each once. */
struct job_set {
    GPtrArray *jobs; /* struct object_status, in the order of listing */
    GHashTable *ids;
};

struct job_set job_set_new(void);
/* A visitor for client_list(). */
void job_set_add(const struct object_status *job, void *set);
void job_set_clear(struct job_set *set);

typedef struct job_set JobSet;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobSet, job_set_clear)

/* The jobs that a query selects, each once, as struct object_status. Those that ended before
 * `since` may be left out. A job that the query names is unknown only if the history lacks it too.
 */
GPtrArray *list_with_history(struct client *client, struct status_args query, int64_t since,
                             GError **error);
/* Whether it was a person who ended a completed job, by its comment. */
bool job_was_deleted(const struct attrs *job);
/* What its comment says of a job's end; or NULL. */
const char *job_last_words(const struct attrs *job);
