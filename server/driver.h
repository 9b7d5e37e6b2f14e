/* The daemon's loop: it gives the core the clock, the network and the store.
 *
 * One batch at a time is with the store thread. Meanwhile the next fills up, and it is committed as
 * soon as the first is delivered, so the busier the server the more changes share one sync.
 *
 * A turn takes events, delivers some of a committed batch, and lets the core settle. The first two
 * are bounded in time, however many connections are ready and however large the batch. */
#pragma once

#include "server/delivery.h"
#include "server/report/ledger.h"
#include "server/report/measures.h"
#include "server/requests/server.h"
#include "server/store/store.h"

struct driver {
    struct server *server;
    struct store *store;
    struct turn turn;
    struct peers *peers;
    gint64 steady_base_us; /* the steady clock less the monotonic one */
    struct workers *store_thread;
    struct delivery delivery;
    struct measures *measures;
    gint64 cpu_us;         /* the loop's, at the end of the last turn */
    struct ledger *ledger; /* the store thread's, while that has a batch */
    gint64 ledger_due_us;  /* when it is to be synced; or 0 */
    bool syncs_ledger;     /* after the batch that is being committed */
    int64_t ledger_keep_days;
    GPtrArray *accounts_synced;
    struct event *wake_up;
    struct event *stop_signals[2];
    struct batch *committing;
    size_t committing_bytes;
    gint64 commit_us;   /* how long that took */
    int64_t store_room; /* as seen in this turn */
    bool knows_room;
    GError *commit_error;
    bool stopping;
};

struct driver *driver_new(struct server *server, struct store *store, const char *home);
/* Serves until a signal to stop, or until a commit fails, after which nothing more is said. */
bool driver_run(struct driver *driver, GError **error);
void driver_free(struct driver *driver);

typedef struct driver Driver;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Driver, driver_free)
