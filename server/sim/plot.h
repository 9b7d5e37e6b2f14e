/* A picture that compares replays. */
#pragma once

#include "server/sim/replay.h"

/* An SVG document, for an array of replays of one trace. */
char *plot_replays(const GPtrArray *replays, const struct trace *trace);
