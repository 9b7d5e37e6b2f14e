#include <string.h>

#include "lib/base/error.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/keeper/keeper.h"

void keeper_set_result(struct keeper *keeper, int exit_status, bool rerun, const char *reason)
{
    attrs_set_number(&keeper->result, DETAIL_EXIT_STATUS, exit_status);
    attrs_set(&keeper->result, DETAIL_RERUN, rerun ? "True" : NULL);
    attrs_set(&keeper->result, DETAIL_REASON, reason);
}

void keeper_fail_to_start(struct keeper *keeper, int exit_status, const char *fault,
                          const GError *cause)
{
    g_autofree char *reason =
        g_strdup_printf("job could not start on %s: %s", job_node(&keeper->job), cause->message);

    if (keeper->result.size)
        return;
    keeper_set_result(keeper, exit_status, exit_status == JOB_EXIT_RETRY, reason);
    attrs_set(&keeper->result, DETAIL_FAULT, fault);
}

/* A cause that comes from another node's keeper is a whole sentence already. */
void keeper_stop(struct keeper *keeper, int exit_status, bool rerun, const char *cause,
                 int64_t delay_s)
{
    const struct attrs *result = &keeper->result;
    g_autofree char *reason = cause && !g_str_has_prefix(cause, "job ")
                                ? g_strconcat("job killed: ", cause, NULL)
                                : g_strdup(cause);

    if (!result->size || (attrs_is_true(result, DETAIL_RERUN) && !rerun && cause))
        keeper_set_result(keeper, exit_status, rerun, reason);
    keeper->kill_delay_s = keeper->stopping ? MIN(keeper->kill_delay_s, delay_s) : delay_s;
    keeper->stopping = true;
    if (keeper->kill_at_us)
        keeper_terminate(keeper);
}

int64_t keeper_own_kill_delay(const struct keeper *keeper)
{
    return attrs_get_number(&keeper->job.spooled.order.job, DETAIL_KILL_DELAY, 0);
}

bool keeper_will_retry(const struct keeper *keeper)
{
    return attrs_get_number(&keeper->result, DETAIL_EXIT_STATUS, 0) == JOB_EXIT_RETRY;
}

void keeper_linger(struct keeper *keeper)
{
    attrs_merge(&keeper->result, &keeper->progress);
    attrs_set(&keeper->result, DETAIL_EXITING, NULL);
    spool_write(keeper->job.folder, SPOOL_RESULT, CODEC(attrs), &keeper->result, NULL);
    if (attrs_is_true(&keeper->progress, DETAIL_EXITING))
        return;
    attrs_set(&keeper->progress, DETAIL_EXITING, "True");
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);
}

static char *join_sentences(const char *first, const char *second)
{
    return first ? g_strconcat(first, "; ", second, NULL) : g_strdup(second);
}

void keeper_add_news(struct keeper *keeper, const char *format, ...)
{
    g_autofree char *earlier = keeper->news;
    g_autofree char *sentence = FORMAT_ARGUMENTS(format);

    keeper->news = join_sentences(earlier, sentence);
}

void keeper_complete_result(struct keeper *keeper)
{
    struct attrs *result = &keeper->result;
    g_autofree char *news = g_steal_pointer(&keeper->news);

    attrs_set(result, DETAIL_EXITING, NULL);
    if (news)
        attrs_take(result, DETAIL_REASON, join_sentences(attrs_get(result, DETAIL_REASON), news));
    if (keeper->has_undelivered)
        attrs_set(result, DETAIL_UNDELIVERED, "True");
}
