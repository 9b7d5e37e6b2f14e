/* A daemon's log: one time-stamped line for each event, on standard error. */
#pragma once

#include <glib.h>

void log_line(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Logs what was being done, then the error and its hint. */
void log_failure(const GError *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
