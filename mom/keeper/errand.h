/* Work that a keeper does in a child, one piece at a time, while it goes on taking orders. */
#pragma once

#include "mom/keeper/keeper.h"

typedef bool errand_work(const struct job *job, const void *what, GError **error);

bool errand_is_over(const struct keeper *keeper);
bool errand_is_over_or_stopping(const struct keeper *keeper);
/* Calls `work` in a child that has become the user, and so can touch only what the user can. It
 * ends with the keeper, as does all that it starts. No limit of the job's applies any more, so only
 * qdel can end it if it hangs. The error is then PBSE_BADSTATE, and tells of `doing`. */
bool errand_as_user(struct keeper *keeper, errand_work *work, const void *what, const char *doing,
                    GError **error);
/* The same for a job that has not started. Whatever stops the job ends the work at once. */
bool errand_before_start(struct keeper *keeper, errand_work *work, const void *what,
                         const char *doing, GError **error);
