/* Between trace.c and the readers of each format. A reader takes one line, which it may change. */
#pragma once

#include "server/sim/trace.h"

/* About 300 years, which keeps sums of times in milliseconds far from overflowing. */
#define LATEST_TIME_S INT64_C(9999999999)

bool swf_read_line(struct trace *trace, char *line, GError **error);
bool account_log_has_line(const char *line);
bool account_log_read_line(struct trace *trace, char *line, GError **error);

/* Copies the job's names and takes over its wishes, to which it adds the walltime. A job with no
 * positive estimate gets its run time for one, and a longer run is cut to the estimate. */
void trace_add(struct trace *trace, struct trace_job job, int64_t estimate_s);
