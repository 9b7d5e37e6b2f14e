#include "mom/keeper/urgency.h"

#include <linux/sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REVIEW_INTERVAL_US 100000
/* It is busy if it uses more than one in this many parts of a CPU. */
#define BUSY_PART 4
#define SHORTEST_SLICE_NS 100000

/* The kernel's struct sched_attr, whose header clashes with the C library's. */
struct policy {
    guint32 size;
    guint32 policy;
    guint64 flags;
    gint32 nice;
    guint32 priority;
    guint64 runtime_ns;
    guint64 deadline_ns;
    guint64 period_ns;
};

static bool set_policy(struct policy policy)
{
    policy.size = sizeof policy;
    policy.flags = SCHED_FLAG_RESET_ON_FORK;
    return syscall(SYS_sched_setattr, 0, &policy, 0) == 0;
}

void urgency_review(struct urgency *urgency)
{
    gint64 now_us = g_get_monotonic_time();
    struct timespec used;

    if (now_us - urgency->reviewed_at_us < REVIEW_INTERVAL_US)
        return;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);

    gint64 cpu_us = used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
    bool raise = (cpu_us - urgency->cpu_us) * BUSY_PART < now_us - urgency->reviewed_at_us;

    if (raise != urgency->is_raised
        && !(raise && set_policy((struct policy){.policy = SCHED_FIFO, .priority = 1})))
        set_policy((struct policy){.policy = SCHED_NORMAL,
                                   .nice = getpriority(PRIO_PROCESS, 0),
                                   .runtime_ns = SHORTEST_SLICE_NS});
    *urgency = (struct urgency){raise, now_us, cpu_us};
}
