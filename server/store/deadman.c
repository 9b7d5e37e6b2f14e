#include "server/store/deadman.h"

#include <glib.h>
#include <signal.h>
#include <time.h>

#define FEEDING_INTERVAL_US 100000

static struct {
    timer_t timer;
    int patience_s;
    gint64 fed_us;
} deadman;

bool deadman_arm(int patience_s)
{
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};

    if (timer_create(CLOCK_MONOTONIC, &death, &deadman.timer) < 0)
        return false;
    deadman.patience_s = patience_s;
    deadman.fed_us = 0;
    deadman_feed();
    return true;
}

void deadman_feed(void)
{
    if (!deadman.patience_s || g_get_monotonic_time() < deadman.fed_us + FEEDING_INTERVAL_US)
        return;
    deadman.fed_us = g_get_monotonic_time();
    timer_settime(deadman.timer, 0, &(struct itimerspec){.it_value = {deadman.patience_s}}, NULL);
}

void deadman_disarm(void)
{
    if (!deadman.patience_s)
        return;
    timer_delete(deadman.timer);
    deadman.patience_s = 0;
}
