/* The runs in this node's spool, and the links to their keepers.
 *
 * One rule covers a new run, a restart of the mom, a restart of the node and a keeper that died:
 * a run that has neither a keeper nor an end record is given a keeper, which finds out from the
 * spool what is left to do. */
#pragma once

#include "lib/wire/link.h"
#include "mom/hardware.h"
#include "mom/server_clock.h"
#include "mom/spool/spool.h"

struct run {
    struct runs *runs;
    char *name;
    struct run_note note; /* its progress, and in the end its result */
    bool ended;
    bool time_shared;
    struct link *keeper;
    int keepers_started;
};

struct runs {
    struct event_base *loop;
    char *spool_path;
    int spool;
    char *keeper_path;
    char *boot_id; /* differs after a restart of the node, and for another spool */
    const struct hardware *hardware;
    struct attrs settings;
    struct attrs site_environment;
    GHashTable *by_name;
    struct server_clock clock;
    /* Called when a run has ended, or has news that should not wait for the next report. */
    void (*on_news)(void *context, const struct run *run);
    void (*on_packet)(void *context, struct reader packet);
    void *context;
};

/* Reads the spool in the PBS home. Set the hardware, the settings and the handlers before
 * runs_adopt(). */
struct runs *runs_open(struct event_base *loop, const char *home, GError **error);
/* Takes up the runs that an earlier mom left. A keeper shares the mom's standard error. */
void runs_adopt(struct runs *runs);
/* The keepers go on. */
void runs_close(struct runs *runs);

/* Does nothing if the run is in the spool already. */
void runs_start(struct runs *runs, const struct start_order *order);
/* Passes an order on to the run's keeper, if it still has one. */
void runs_relay(struct runs *runs, enum message_type type, const struct run_note *order);
/* The same for a packet. Its sender repeats one that finds no keeper. */
void runs_pass_packet(struct runs *runs, struct reader packet);
/* Tells the keepers of time-shared runs the server's clock, and says whether there are any. */
bool runs_tell_clock(struct runs *runs);
/* The server has the run's result. */
void runs_forget(struct runs *runs, const char *name);

typedef struct runs Runs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runs, runs_close)
