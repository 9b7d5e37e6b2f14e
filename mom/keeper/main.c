#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/process.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/wire/details.h"
#include "mom/keeper/delivery.h"
#include "mom/keeper/keeper.h"

#define SPOOL_RETRY_MS 1000
#define FIRST_PAUSE_US 5000
#define LAST_PAUSE_US 100000

/* The output of a run that is to be repeated is set aside: its arrival would look like the end. */
static void dispose_of_output(struct keeper *keeper)
{
    if (!streams_await_delivery(&keeper->job, keeper->streams))
        return;
    keeper_linger(keeper);
    if (attrs_is_true(&keeper->result, DETAIL_RERUN) || !keeper->job.user)
        keep_streams(keeper);
    else
        deliver_streams(keeper);
}

/* If the record cannot be written, the result lives in this process until the server has it, which
 * shows in the mom's removing the order. */
static void record_end(struct keeper *keeper)
{
    struct timeval pause = timeval_from_ms(SPOOL_RETRY_MS);
    int folder = keeper->job.folder;

    if (keeper->left_spool || !spool_has(folder, SPOOL_ORDER)) {
        keeper_tell_mom(keeper, MSG_RUN_END, &keeper->result);
        return;
    }
    while (spool_has(folder, SPOOL_ORDER)
           && !spool_write(folder, SPOOL_END, CODEC(attrs), &keeper->result, NULL)) {
        keeper_tell_mom(keeper, MSG_RUN_END, &keeper->result);
        event_base_loopexit(keeper->loop, &pause);
        event_base_dispatch(keeper->loop);
    }
}

static void see_through(struct keeper *keeper, const char *boot_id)
{
    g_autoptr(EventLoop) loop = keeper->loop = event_loop_for_files();
    G_GNUC_UNUSED g_autoptr(Switcher) switcher = keeper->switcher = switcher_new(keeper);
    G_GNUC_UNUSED g_autoptr(Event) lease = keeper_watch_lease(keeper);
    g_autoptr(Event) listening = keeper_listen(keeper);
    G_GNUC_UNUSED g_autoptr(GPtrArray) processes = keeper_watch_processes(keeper);
    G_GNUC_UNUSED g_autoptr(Event) limits = keeper_watch_limits(keeper);
    G_GNUC_UNUSED g_autoptr(Event) footing = keeper_watch_footing(keeper);

    keeper->services = (struct services){
        loop, &keeper->job, keeper->streams, keeper_send_packet, keeper_note_process, keeper};
    keeper->kill_delay_s = keeper_own_kill_delay(keeper);
    keeper_run_course(keeper, !text_equal(boot_id, keeper->job.spooled.order.boot_id));
    dispose_of_output(keeper);
    keeper_complete_result(keeper);
    record_end(keeper);
    event_del(listening);
    close(KEEPER_LISTENER);
    if (keeper->mom)
        link_flush(keeper->mom);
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
        log_line("cannot sync the end of a run: %s", g_strerror(errno));
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    g_set_prgname("pbs_keeper");
    if (argc != 3 || fcntl(KEEPER_LISTENER, F_SETFD, FD_CLOEXEC) < 0) {
        say_problem("this program is run by pbs_mom, for each job");
        return EXIT_FAILURE;
    }
    /* The look-up's thread would otherwise map a heap of its own, for every job. */
    mallopt(M_ARENA_MAX, 1);
    closefrom(KEEPER_LISTENER + 1);
    process_reset_signals();
    signal(SIGPIPE, SIG_IGN);

    struct keeper keeper = {0};

    if (!job_load(&keeper.job, argv[1], &error)) {
        log_failure(error, "%s", argv[1]);
        return EXIT_FAILURE;
    }
    daemon_raise_file_limit();
    streams_init(keeper.streams);
    see_through(&keeper, argv[2]);
    sync_end_record(keeper.job.folder);
    streams_clear(keeper.streams);
    keeper_forget_processes(&keeper);
    attrs_clear(&keeper.last_signal);
    attrs_clear(&keeper.progress);
    attrs_clear(&keeper.result);
    job_clear(&keeper.job);
    return EXIT_SUCCESS;
}
