/* Carrying out one item of stagein or stageout. Each file is noted in the ledger, and none is
 * removed here. */
#pragma once

#include "lib/model/staging.h"
#include "mom/job/job.h"

struct transfer {
    char *mark;           /* its name in the ledger: LEDGER_SENT and its index */
    char *execution_path; /* absolute */
    char *host;
    char *storage_path;
};

/* The items of one of the two attributes, as struct transfer, with their variables replaced. */
GPtrArray *transfers_plan(const struct job *job, const char *attribute, GError **error);

/* The rest is called as the user. */

/* Errands, for a struct transfer. The error is PBSE_BADATVAL if there is no such file. */
bool transfer_in(const struct job *job, const void *transfer, GError **error);
bool transfer_out(const struct job *job, const void *transfer, GError **error);
/* The file of that name if there is one, else those that match it, with * and ? as wildcards. */
GStrv transfer_sources(const char *path);
