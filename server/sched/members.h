/* The jobs of one cohort, in their order.
 *
 * Nearly all come in that order, and join a queue at no cost in time or memory. The others, such as
 * those that were held or requeued, are sorted apart from them. A zeroed set is empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Part of a job. Those of a cohort are in the order of the first three. */
struct waiter {
    int64_t since;
    uint64_t rank;
    int64_t index;         /* among the tasks of an array */
    struct cohort *cohort; /* NULL while it is not in the waitlist */
    GList link;            /* in the queue; a latecomer has its place as the link's data instead */
};

struct members {
    GQueue in_order;
    GSequence *latecomers; /* NULL if there are none */
};

int compare_waiters(const void *a, const void *b, void *unused);

/* Returns true if it is known to come after another. */
bool members_add(struct members *members, struct waiter *waiter);
void members_remove(struct members *members, struct waiter *waiter);
/* NULL if there are none. */
struct waiter *members_first(const struct members *members);
bool members_are_several(const struct members *members);
/* Frees what it holds besides the waiters. */
void members_clear(struct members *members);
