/* Work that a keeper does in a child, one piece at a time, while it goes on taking orders. */
#pragma once

#include "mom/keeper/keeper.h"

bool errand_is_over(const struct keeper *keeper);
/* Calls `work` in a child that has become the user, and so can touch only what the user can. No
 * limit of the job's applies any more, so only qdel can end it if it hangs. `doing` is for that. */
bool errand_as_user(struct keeper *keeper,
                    bool (*work)(const struct job *job, const void *what, GError **error),
                    const void *what, const char *doing, GError **error);
