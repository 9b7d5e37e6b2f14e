/* The jobs that a request is about: one, or for an array many. */
#pragma once

#include "server/requests/call.h"

typedef bool job_action(struct call *call, struct job *job, GError **error);

/* What an array stands for. */
enum reach {
    REACH_MEMBERS,     /* those that have not completed */
    REACH_WHOLE_ARRAY, /* those and, unless a range is given, first its own record */
    REACH_RUNNING_TASKS,
};

static inline const struct attrs *options_of(const struct call *call)
{
    return &((const struct job_args *)call->arguments)->options;
}

/* The job that an id names, provided that the caller may act on it. NULL is the request's own id.
 */
struct job *target_of(const struct call *call, const char *id, GError **error);
/* Acts on a job, or on an array's members, or with OPTION_RANGE on some. It succeeds if it does for
 * any of them, and then warns of the others. */
bool act_on(struct call *call, struct job *target, enum reach reach, job_action *act,
            GError **error);
/* The same for the job that the request names. */
bool act_on_targets(struct call *call, enum reach reach, job_action *act, GError **error);
