/* Waiting in one queue at a time, and leaving it at no cost. */
#pragma once

#include <glib.h>

struct waiter {
    GList place;
    GQueue *line; /* NULL if it is in none */
};

static inline void waiter_leave(struct waiter *waiter)
{
    if (waiter->line)
        g_queue_unlink(waiter->line, &waiter->place);
    waiter->line = NULL;
}

/* At the end. `owner` is what the line gives back. */
static inline void waiter_join(struct waiter *waiter, GQueue *line, void *owner)
{
    waiter_leave(waiter);
    *waiter = (struct waiter){{owner}, line};
    g_queue_push_tail_link(line, &waiter->place);
}
