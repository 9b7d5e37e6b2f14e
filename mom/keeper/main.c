#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/process.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/keeper/delivery.h"
#include "mom/keeper/keeper.h"

#define SPOOL_RETRY_MS 1000
#define FIRST_PAUSE_US 5000
#define LAST_PAUSE_US 100000

void keeper_set_result(struct keeper *keeper, int exit_status, bool rerun, const char *reason)
{
    attrs_set_number(&keeper->result, DETAIL_EXIT_STATUS, exit_status);
    attrs_set(&keeper->result, DETAIL_RERUN, rerun ? "True" : NULL);
    attrs_set(&keeper->result, DETAIL_REASON, reason);
}

void keeper_fail_to_start(struct keeper *keeper, int exit_status, const GError *cause)
{
    g_autofree char *reason = g_strdup_printf(
        "job could not start on %s: %s", job_setting(&keeper->job, SETTING_NODE), cause->message);

    keeper_set_result(keeper, exit_status, exit_status == JOB_EXIT_RETRY, reason);
}

static void reach_result(struct keeper *keeper, bool rebooted)
{
    struct job *job = &keeper->job;
    g_autoptr(GError) error = NULL;
    bool known = job_find_user(job, &error);

    if (job->user)
        streams_plan(job, keeper->streams);
    if (spool_read(job->folder, SPOOL_RESULT, CODEC(attrs), &keeper->result, NULL))
        return;
    if (rebooted || spool_has(job->folder, SPOOL_STARTED)) {
        keeper_recover(keeper, rebooted);
    } else if (known) {
        keeper_supervise(keeper);
    } else {
        /* A directory service that is down looks the same as a user who is missing. */
        keeper_fail_to_start(
            keeper, error->code == PBSE_PERM ? JOB_EXIT_CANNOT_START : JOB_EXIT_RETRY, error);
    }
    if (job->user && attrs_get(&keeper->result, DETAIL_REASON))
        streams_tell(job, keeper->streams, attrs_get(&keeper->result, DETAIL_REASON));
}

/* The output of a run that is to be repeated is set aside: its arrival would look like the end. */
static void dispose_of_output(struct keeper *keeper)
{
    const struct job *job = &keeper->job;
    g_autoptr(GString) reason = g_string_new(attrs_get(&keeper->result, DETAIL_REASON));

    if (!streams_await_delivery(job, keeper->streams)
        || attrs_get_number(&keeper->result, DETAIL_EXIT_STATUS, 0) == JOB_EXIT_RETRY)
        return;
    /* Delivery can take long. If we die meanwhile, the next keeper still has the exit status. */
    spool_write(job->folder, SPOOL_RESULT, CODEC(attrs), &keeper->result, NULL);
    attrs_set(&keeper->progress, DETAIL_EXITING, "True");
    keeper_tell_mom(keeper, MSG_RUN_PROGRESS, &keeper->progress);

    if (attrs_is_true(&keeper->result, DETAIL_RERUN) || !job->user)
        keep_streams(job, keeper->streams, reason);
    else
        deliver_streams(keeper, reason);
    attrs_set(&keeper->result, DETAIL_REASON, reason->len ? reason->str : NULL);
}

/* With the disk full, the result lives in this process until the server has it, which shows in the
 * mom's removing the order. */
static void record_end(struct keeper *keeper)
{
    struct timeval pause = timeval_from_ms(SPOOL_RETRY_MS);
    int folder = keeper->job.folder;

    while (spool_has(folder, SPOOL_ORDER)
           && !spool_write(folder, SPOOL_END, CODEC(attrs), &keeper->result, NULL)) {
        keeper_tell_mom(keeper, MSG_RUN_END, &keeper->result);
        event_base_loopexit(keeper->loop, &pause);
        event_base_dispatch(keeper->loop);
    }
}

static void see_through(struct keeper *keeper, const char *boot_id)
{
    g_autoptr(EventLoop) loop = keeper->loop = event_base_new();
    g_autoptr(Event) listening = keeper_listen(keeper);

    reach_result(keeper, !text_equal(boot_id, keeper->job.spooled.order.boot_id));
    dispose_of_output(keeper);
    record_end(keeper);
    event_del(listening);
    close(KEEPER_LISTENER);
    g_clear_pointer(&keeper->mom, link_free);
}

/* Usually the server has the result within moments, and the record is gone before it needs a sync.
 */
static void sync_end_record(int folder)
{
    for (gulong pause_us = FIRST_PAUSE_US; pause_us < LAST_PAUSE_US; pause_us *= 2) {
        g_usleep(pause_us);
        if (!spool_has(folder, SPOOL_ORDER))
            return;
    }

    g_auto(Fd) record = openat(folder, SPOOL_END, O_RDONLY | O_CLOEXEC);
    g_auto(Fd) order = openat(folder, SPOOL_ORDER, O_RDONLY | O_CLOEXEC);
    g_auto(Fd) spool = open_folder_at(folder, "..");

    if (record >= 0 && order >= 0
        && (fsync(record) < 0 || fsync(order) < 0 || fsync(folder) < 0 || fsync(spool) < 0))
        log_event("cannot sync the end of a run: %s", g_strerror(errno));
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    g_set_prgname("pbs_keeper");
    if (argc != 3 || fcntl(KEEPER_LISTENER, F_SETFD, FD_CLOEXEC) < 0) {
        say_problem("this program is run by pbs_mom, for each job");
        return EXIT_FAILURE;
    }
    closefrom(KEEPER_LISTENER + 1);
    process_reset_signals();
    signal(SIGPIPE, SIG_IGN);

    struct keeper keeper = {.job = {argv[1], open_folder_at(AT_FDCWD, argv[1])}};

    if (!spool_read(keeper.job.folder, SPOOL_ORDER, CODEC(spooled_run), &keeper.job.spooled,
                    &error)) {
        log_failure(error, "%s", argv[1]);
        return EXIT_FAILURE;
    }
    streams_init(keeper.streams);
    see_through(&keeper, argv[2]);
    sync_end_record(keeper.job.folder);
    streams_clear(keeper.streams);
    attrs_clear(&keeper.progress);
    attrs_clear(&keeper.result);
    job_clear(&keeper.job);
    return EXIT_SUCCESS;
}
