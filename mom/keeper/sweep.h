/* The last step of staging: removing from the node what was staged in, and what has been staged
 * out. Whatever is or holds something that may exist nowhere else stays. */
#pragma once

#include "mom/job/streams.h"

struct sweep {
    const GPtrArray *outgoing; /* the struct transfer that were due */
    const struct stream *streams;
};

/* An errand, for a struct sweep. */
bool sweep_staged_files(const struct job *job, const void *sweep, GError **error);
