/* The runs that this node has. The spool and the keepers are reached through `struct keeping`, so
 * that the fault simulation can play them.
 *
 * One rule covers a new run, a restart of the mom, a restart of the node and a keeper that died:
 * a run that has neither a keeper nor an end record is given a keeper, which finds out from the
 * spool what is left to do. */
#pragma once

#include "lib/wire/channel.h"
#include "lib/wire/message.h"
#include "mom/protocol/server_clock.h"

struct node_run {
    struct runs *runs;
    char *name;
    struct run_note note; /* its progress, and in the end its result */
    bool ended;
    bool time_shared;
    bool predates_boot; /* so the spool, which is not synced, cannot show that it never started */
    int64_t lease_ms;   /* 0 for none */
    void *keeper;       /* what keeping has to reach it by; NULL while it has nothing */
    bool out_of_reach;  /* it may have a keeper, which misses all orders */
    bool has_lost_keeper;
    int keepers_started;
};

enum finding {
    FOUND_KEEPER,
    FOUND_END,     /* and no keeper */
    FOUND_NOTHING, /* neither */
    FOUND_DEBRIS,  /* the run's folder is gone or cannot be used */
    CANNOT_LOOK,   /* for now, as for lack of descriptors */
};

struct keeping {
    bool (*spool)(struct keeping *keeping, const struct node_run *run,
                  const struct start_order *order, GError **error);
    /* Connects to the run's keeper, or else reads its end record. */
    enum finding (*look)(struct keeping *keeping, struct node_run *run, struct attrs *result,
                         GError **error);
    bool (*start_keeper)(struct keeping *keeping, struct node_run *run, GError **error);
    bool (*has_started)(struct keeping *keeping, const struct node_run *run);
    /* Only for a run that has a keeper. */
    void (*tell)(struct keeping *keeping, const struct node_run *run, enum message_type type,
                 const struct run_note *order);
    /* Lets go of its keeper, and takes it out of the spool. */
    void (*remove)(struct keeping *keeping, struct node_run *run);
};

struct runs {
    struct keeping *keeping;
    const char *node;
    const char *boot_id; /* differs after a restart of the node, and for another spool */
    GHashTable *by_name;
    struct server_clock clock;
    gint64 heard_us; /* when the last report was sent that this link has answered; or 0 */
    /* Called when a run has ended, is out of reach, or has news that should not wait for the next
     * report. */
    void (*on_news)(void *context, const struct node_run *run);
    void *context;
};

/* It borrows its arguments. */
void runs_init(struct runs *runs, struct keeping *keeping, const char *node, const char *boot_id);
void runs_clear(struct runs *runs);
/* Notes a run that an earlier mom left in the spool. */
void runs_add(struct runs *runs, const struct start_order *order);
/* Takes up those, and those that are out of reach. Says whether none is out of reach then. */
bool runs_adopt(struct runs *runs);

/* Does nothing if the run is in the spool already. */
void runs_start(struct runs *runs, const struct start_order *order);
/* The run, if it has a keeper. */
const struct node_run *runs_find_kept(const struct runs *runs, const struct run_id *id);
/* Passes an order on to the run's keeper, if it still has one. */
void runs_relay(struct runs *runs, enum message_type type, const struct run_note *order);
/* Tells the keepers of time-shared runs the server's clock, and says whether there are any. */
bool runs_tell_clock(struct runs *runs);
/* Tells the keepers of leased runs `heard_us`. Returns the shortest lease, or 0. */
int64_t runs_renew_leases(struct runs *runs);
/* The server has the run's result. */
void runs_forget(struct runs *runs, const char *name);

/* For keeping: what a keeper has sent; and that it is gone, once `keeper` is cleared. */
void run_hear_keeper(struct node_run *run, enum message_type type, struct attrs *details);
void run_lose_keeper(struct node_run *run);
