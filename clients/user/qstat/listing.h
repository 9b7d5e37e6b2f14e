/* Asking servers for the objects that qstat's operands name, and passing them to a layout. */
#pragma once

#include "clients/common/servers.h"
#include "clients/user/qstat/layout.h"

/* What becomes of jobs that have completed. */
enum finished_jobs {
    FINISHED_KEPT,    /* shown until keep_completed */
    FINISHED_HIDDEN,  /* left out, and an error when asked for by id, as in PBS Pro */
    FINISHED_HISTORY, /* shown for as long as the store has them */
};

struct listing {
    const struct layout *layout;
    struct sheet sheet;
    struct status_args query; /* its conditions are taken from below */
    GArray *conditions;
    enum finished_jobs finished;
    bool arrays_only;
    bool execution_queues_only;
    bool opened;
};

/* Lists an operand, or with "" everything. Returns an exit status, having said what failed. */
int listing_add(struct listing *listing, struct servers *servers, const char *operand);
/* Ends the output of listings that came to this status. */
void listing_close(struct listing *listing, int status);
