/* The nodes and their CPUs, in as much detail as there is room for. */
#pragma once

#include "clients/live/mirror.h"
#include "clients/top/screen.h"

/* Takes up to `rows` of the screen. */
void node_map_draw(struct screen *screen, const struct mirror *mirror, int rows);
