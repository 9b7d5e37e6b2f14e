#include <string.h>

#include "lib/base/error.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/keeper/keeper.h"
#include "mom/protocol/verdict.h"

void keeper_set_result(struct keeper *keeper, int exit_status, bool rerun, const char *reason)
{
    verdict_set(&keeper->result, exit_status, rerun, reason);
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

void keeper_stop(struct keeper *keeper, int exit_status, bool rerun, const char *cause,
                 int64_t delay_s)
{
    verdict_stop(&keeper->result, exit_status, rerun, cause);
    keeper_hasten(keeper, delay_s);
}

void keeper_hasten(struct keeper *keeper, int64_t delay_s)
{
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
    if (!keeper->left_spool)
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
