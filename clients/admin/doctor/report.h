/* What one check finds. Each finding is written at once, so that it outlasts a check that hangs. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum verdict {
    VERDICT_OK,
    VERDICT_UNCHECKED,
    VERDICT_WARNING, /* jobs run, but less well than they might */
    VERDICT_FAULT,
    VERDICT_COUNT
};

struct report {
    const char *check;
    int file;
    bool has_findings;
    struct report *if_stuck;
};

void report_fault(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_warning(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_unchecked(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says that all is well, unless something else has been found. */
void report_otherwise(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These follow a finding: a sentence on what to do, and a line for a shell that does it. */
void report_advice(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_command(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An empty report, which is shown only if the check runs out of time before it next calls this. */
struct report *report_if_stuck(struct report *report);

/* The verdict that a line of a report starts with, or VERDICT_COUNT if it continues a finding. */
enum verdict verdict_of_line(const char *line);
/* The first few of some names, and how many more there are. */
char *some_names(const GPtrArray *names);
