/* Waiting in one queue at a time, and leaving it at no cost. */
#pragma once

#include <glib.h>

struct spot {
    GList place;
    GQueue *line; /* NULL if it is in none */
};

static inline void spot_leave(struct spot *spot)
{
    if (spot->line)
        g_queue_unlink(spot->line, &spot->place);
    spot->line = NULL;
}

/* At the end. `owner` is what the line gives back. */
static inline void spot_join(struct spot *spot, GQueue *line, void *owner)
{
    spot_leave(spot);
    *spot = (struct spot){{owner}, line};
    g_queue_push_tail_link(line, &spot->place);
}
