/* Trying one check through a component's test program, which takes OSCAR's arguments:
 * NODES PPN SCRIPT STRING OUTPUT SCALE LABEL. */
#pragma once

#include "clients/detect/selftest/checks.h"

/* What all the trials of a run share. */
struct setting {
    const char *test;  /* the component's program */
    const char *queue; /* NULL leaves the choice to that */
    gint64 node_count;
    gint64 timeout_s; /* 0 leaves the limit to the program */
    char *work;       /* a folder that the nodes see too */
};

enum verdict {
    PASSED,
    FAILED,
    SKIPPED
};

/* Runs the check in a new folder under `work`, beside copies of the files that lie beside its
 * script. Unless it passes, `reason` gets lines that say why. */
enum verdict trial_run(const struct setting *setting, const struct check *check, const char *label,
                       GString *reason);
