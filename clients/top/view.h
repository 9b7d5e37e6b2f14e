/* The whole picture, and what the keys do to it. */
#pragma once

#include "clients/top/job_list.h"
#include "clients/top/terminal.h"

enum layout {
    LAYOUT_BOTH,
    LAYOUT_NODES,
    LAYOUT_JOBS,
    LAYOUT_COUNT
};

struct view {
    bool is_live; /* it fills the screen, and names the keys */
    bool shows_help;
    enum layout layout;
    const char *own_user;
    struct job_list jobs;
};

/* It needs the feed's lock. */
void view_draw(struct view *view, struct feed *feed, struct screen *screen);
void view_press(struct view *view, enum key key);
