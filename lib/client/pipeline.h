/* Requests that are sent together, so that they share round trips and the server's commits. They
 * are of one type, which has no result. */
#pragma once

#include "lib/client/session.h"

/* More at once would gain little. */
#define PIPELINE_LENGTH 512

struct piped_request {
    GBytes *payload; /* NULL once it has its answer */
    GPtrArray *warnings;
    GError *error;
};

/* A list of those, which clears them. */
GArray *pipeline_new(void);
/* Sends those that have no answer, and takes the answers. If the connection fails, it is shut and
 * some are left without. */
void pipeline_run(GArray *pipeline, struct session *session, enum message_type type,
                  int patience_s);

static inline struct piped_request *pipeline_at(const GArray *pipeline, guint index)
{
    return &g_array_index(pipeline, struct piped_request, index);
}
