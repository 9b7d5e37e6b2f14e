/* Prometheus's text format. doc/web.md lists the metrics, whose names and labels are kept for good.
 */
#pragma once

#include "clients/web/view.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* Without the server's figures, they say only that. */
char *metrics_take(const struct view *view);
char *metrics_of_outage(void);
