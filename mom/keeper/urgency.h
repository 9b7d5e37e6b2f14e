/* A keeper that switches must get a CPU at once, although its job keeps them all busy. So it runs
 * in real time where it may, and else asks the kernel for short slices, which since Linux 6.12 let
 * it preempt. Its children inherit neither.
 *
 * It also relays its job's output. While that keeps it busy, it gives up real time. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Zeroed, the process is as it was started. */
struct urgency {
    bool is_raised;
    gint64 reviewed_at_us;
    gint64 cpu_us; /* that it had used by then */
};

/* It does something ten times a second at most. */
void urgency_review(struct urgency *urgency);
