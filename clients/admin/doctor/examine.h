/* Running a check that may never return: a disk, a name service or a daemon can hang it. */
#pragma once

#include "clients/admin/doctor/site.h"

struct check {
    const char *name;
    void (*run)(const struct site *site, struct report *report);
};

/* Returns its report, within the history's limit; or NULL, with errno, if it cannot be run. */
char *examine(const struct check *check, struct history history);
