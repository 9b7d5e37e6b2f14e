#include "mom/keeper/errand.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/process.h"

#define GRACE_AFTER_STOP_MS 5000

bool errand_is_over(const struct keeper *keeper)
{
    return !keeper->errand;
}

static bool is_over_or_stopped(const struct keeper *keeper)
{
    return !keeper->errand || keeper->stop_orders > keeper->stop_orders_before_errand;
}

bool errand_as_user(struct keeper *keeper,
                    bool (*work)(const struct job *job, const void *what, GError **error),
                    const void *what, const char *doing, GError **error)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
        return fail_errno(error, "cannot make a pipe");

    struct child child = {fork(), ends[0]};

    if (child.pid == 0) {
        GError *failure = NULL;

        setsid();
        process_reset_signals();
        close(KEEPER_LISTENER);
        if (job_become_user(&keeper->job, &failure) && work(&keeper->job, what, &failure))
            _exit(EXIT_SUCCESS);
        dprintf(ends[1], "%.2000s", failure->message);
        _exit(EXIT_FAILURE);
    }
    fd_close(ends[1]);
    if (child.pid < 0) {
        fd_close(ends[0]);
        return fail_errno(error, "cannot start a process");
    }
    keeper->errand = child.pid;
    keeper->stop_orders_before_errand = keeper->stop_orders;
    keeper_wait(keeper, is_over_or_stopped, FOREVER);

    bool over = keeper_wait(keeper, errand_is_over, GRACE_AFTER_STOP_MS);
    g_autofree char *said = child_take_failure(&child);

    if (over)
        return !keeper->errand_status
            || fail(error, PBSE_SYSTEM, "%s%s", said ?: doing, said ? "" : " was killed");
    child_signal(&child, SIGKILL);
    return fail(error, PBSE_SYSTEM, "the job was deleted while %s hung", doing);
}
