#include "mom/protocol/verdict.h"

#include "lib/model/job_id.h"
#include "lib/wire/details.h"

void verdict_set(struct attrs *result, int exit_status, bool rerun, const char *reason)
{
    attrs_set_number(result, DETAIL_EXIT_STATUS, exit_status);
    attrs_set(result, DETAIL_RERUN, rerun ? "True" : NULL);
    attrs_set(result, DETAIL_REASON, reason);
}

/* A cause that comes from another node's keeper is a whole sentence already. */
void verdict_stop(struct attrs *result, int exit_status, bool rerun, const char *cause)
{
    g_autofree char *reason = cause && !g_str_has_prefix(cause, "job ")
                                ? g_strconcat("job killed: ", cause, NULL)
                                : g_strdup(cause);

    if (!result->size || (attrs_is_true(result, DETAIL_RERUN) && !rerun && cause))
        verdict_set(result, exit_status, rerun, reason);
}

void verdict_take_stop(struct attrs *result, const struct attrs *details, bool is_first)
{
    if (is_first)
        verdict_stop(result, (int)attrs_get_number(details, DETAIL_EXIT_STATUS, JOB_EXIT_DELETED),
                     attrs_is_true(details, DETAIL_RERUN),
                     attrs_get(details, DETAIL_REASON) ?: "by the server");
    else
        verdict_stop(result, 0, false, NULL);
}

/* When a sister kills the job's tasks, the script may see that and end before it is stopped.
 * But one that has succeeded is not undone by the loss of a node. */
void verdict_take_conclusion(struct attrs *result, const struct attrs *details)
{
    int exit_status = (int)attrs_get_number(details, DETAIL_EXIT_STATUS, JOB_EXIT_LOST);

    if (attrs_get(details, DETAIL_REASON) && !attrs_get(result, DETAIL_REASON) && result->size
        && (exit_status != JOB_EXIT_LOST || attrs_get_number(result, DETAIL_EXIT_STATUS, 0)))
        verdict_set(result, exit_status, attrs_is_true(details, DETAIL_RERUN),
                    attrs_get(details, DETAIL_REASON));
}
