/* Putting a copy in the place of a PBS home's store, so that nothing that has happened since the
 * copy happens again. doc/recovery.md has the rules. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* In the PBS home: the ids of the jobs that the last restore held, one a line. */
#define RESTORE_HELD_LIST "server_priv/restore.held"
/* Job numbers that are passed over where nothing shows how many were given out. */
#define RESTORE_NUMBER_MARGIN 1000000

struct restoration {
    const char *home;
    const char *copy;
    bool may_replace;
    uint64_t next_job_number; /* 0 to have it worked out */

    /* What came of it. */
    char *aside;     /* the store that it replaced, or NULL */
    bool has_log;    /* there was an accounting log to go by */
    bool has_margin; /* in next_job_number */
    int64_t ended;   /* these three count jobs and tasks */
    int64_t held;
    int64_t running;
};

/* If it fails, the home's store is as it was. */
bool restore_store(struct restoration *restoration, GError **error);
