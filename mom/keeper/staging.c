#include "mom/keeper/staging.h"

#include "lib/base/error.h"
#include "lib/base/log.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/job/trees.h"
#include "mom/keeper/errand.h"
#include "mom/keeper/ledger.h"
#include "mom/keeper/sweep.h"
#include "mom/keeper/transfer.h"

static bool copy_in(struct keeper *keeper, GError **error)
{
    g_autoptr(GPtrArray) transfers = transfers_plan(&keeper->job, "stagein", error);

    for (guint i = 0; transfers && i < transfers->len; i++) {
        const struct transfer *transfer = transfers->pdata[i];

        if (!errand_before_start(keeper, transfer_in, transfer, "the copy", error)) {
            g_prefix_error(error, "cannot stage in %s:%s: ", transfer->host,
                           transfer->storage_path);
            return false;
        }
    }
    return transfers != NULL;
}

bool stage_in(struct keeper *keeper)
{
    const struct job *job = &keeper->job;
    g_autoptr(GError) error = NULL;

    if (!job_is_first(job) || !(job_attribute(job, "stagein") || job_attribute(job, "stageout")))
        return true;
    if (!ledger_begin(job, &error)) {
        keeper_fail_to_start(keeper, JOB_EXIT_RETRY, FAULT_NODE, error);
    } else if (!copy_in(keeper, &error) && !keeper->stopping) {
        keeper_fail_to_start(keeper, JOB_EXIT_RETRY, NULL, error);
        attrs_set(&keeper->result, DETAIL_STAGE_IN_FAILED, "True");
    }
    return !error;
}

bool staging_note_launch(const struct job *job, GError **error)
{
    return !job_attribute(job, "stageout")
        || spool_write(job->folder, SPOOL_LAUNCHED, CODEC(attrs), &(struct attrs){0}, error);
}

static void tell(struct keeper *keeper, const char *text)
{
    keeper->has_undelivered = true;
    keeper_add_news(keeper, "%s", text);
    if (!job_is_interactive(&keeper->job))
        streams_tell(&keeper->job, keeper->streams, text);
}

static void leave_behind(struct keeper *keeper, const struct transfer *transfer,
                         const GError *cause)
{
    struct job *job = &keeper->job;
    g_autofree char *path = g_canonicalize_filename(transfer->execution_path, "/");
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "cannot stage out %s: %s", transfer->execution_path, cause->message);
    if (cause->code != PBSE_BADATVAL) {
        g_string_append_printf(text, ", so it is kept there on %s", job_node(job));
        if (job->tmpdir && tree_holds(job->tmpdir, path))
            job->owns_tmpdir = false;
    }
    tell(keeper, text->str);
}

/* One qdel gives up on all that are left, which would hang in the same way. */
static void copy_out(struct keeper *keeper, const GPtrArray *transfers)
{
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < transfers->len; i++) {
        if (!error || error->code != PBSE_BADSTATE) {
            g_clear_error(&error);
            errand_as_user(keeper, transfer_out, transfers->pdata[i], "a copy", &error);
        }
        if (error)
            leave_behind(keeper, transfers->pdata[i], error);
    }
}

static GPtrArray *plan_outgoing(struct keeper *keeper)
{
    g_autoptr(GError) error = NULL;
    bool are_due = spool_has(keeper->job.folder, SPOOL_LAUNCHED)
                && !attrs_is_true(&keeper->result, DETAIL_RERUN);
    GPtrArray *transfers = are_due ? transfers_plan(&keeper->job, "stageout", &error) : NULL;

    if (error)
        tell(keeper, error->message);
    return transfers ?: g_ptr_array_new();
}

void stage_out(struct keeper *keeper)
{
    const struct job *job = &keeper->job;

    if (!job->user || !spool_has(job->folder, SPOOL_LEDGER))
        return;
    keeper_linger(keeper);

    g_autoptr(GPtrArray) outgoing = plan_outgoing(keeper);
    g_autoptr(GError) error = NULL;

    copy_out(keeper, outgoing);
    if (!errand_as_user(keeper, sweep_staged_files, &(struct sweep){outgoing, keeper->streams},
                        "removing its staged files", &error))
        log_failure(error, "job %s", job_id(job));
}
