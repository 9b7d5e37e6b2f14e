/* What is told of replays. Each function takes an array of them. */
#pragma once

#include "server/sim/replay.h"

void report_table(const GPtrArray *replays, const struct trace *trace);
/* An object for one replay, and an array for several. */
void report_json(const GPtrArray *replays, const struct trace *trace);
/* Warns of the jobs that the figures leave out. */
void report_losses(const GPtrArray *replays);
/* Tab-separated, with a line for each job in the order of starts. */
char *report_jobs(const GPtrArray *replays);
