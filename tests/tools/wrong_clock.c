/* For LD_PRELOAD: the time of day is ten minutes slow, and the monotonic clock as much ahead of the
 * kernel's. */
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define SLOW_S 600

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    int status = (int)syscall(SYS_clock_gettime, clock_id, tp);

    if (clock_id == CLOCK_REALTIME)
        tp->tv_sec -= SLOW_S;
    if (clock_id == CLOCK_MONOTONIC || clock_id == CLOCK_MONOTONIC_COARSE)
        tp->tv_sec += SLOW_S;
    return status;
}

int gettimeofday(struct timeval *restrict tv, void *restrict tz)
{
    int status = (int)syscall(SYS_gettimeofday, tv, tz);

    tv->tv_sec -= SLOW_S;
    return status;
}

time_t time(time_t *timer)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    if (timer)
        *timer = now.tv_sec;
    return now.tv_sec;
}
