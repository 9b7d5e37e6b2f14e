/* What the accounting log says has happened since a store was copied. */
#pragma once

#include "server/requests/server.h"
#include "server/store/store.h"

struct hindsight {
    guint files;           /* of the log */
    uint64_t numbers_used; /* one more than the highest job number in it */
    int64_t ended;         /* jobs and tasks */
};

/* Completes each job that the log in `folder` shows to have ended or been deleted, and drops the
 * store's accounting records that it already has. The changes are in the server's open batch, and
 * add no record to the log. */
bool hindsight_apply(struct server *server, struct store *store, const char *folder,
                     struct hindsight *found, GError **error);
