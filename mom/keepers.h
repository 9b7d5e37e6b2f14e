/* The spool's folders and the keepers' processes and sockets: the real side of protocol/runs.h. */
#pragma once

#include "lib/wire/link.h"
#include "mom/hardware.h"
#include "mom/protocol/runs.h"

struct keepers {
    struct keeping keeping;
    struct runs runs;
    struct event_base *loop;
    char *spool_path;
    int spool;
    char *keeper_path;
    char *boot_id;
    const struct hardware *hardware;
    struct attrs settings;
    struct attrs site_environment;
    void (*on_packet)(void *context, struct reader packet);
    void *context;
};

/* Reads the spool in the PBS home. Set the hardware, the settings and the handlers before
 * runs_adopt(). A keeper shares the mom's standard error. */
struct keepers *keepers_open(struct event_base *loop, const char *home, const char *node,
                             GError **error);
/* The keepers go on. */
void keepers_close(struct keepers *keepers);
/* Passes a packet on to its run's keeper. Its sender repeats one that finds none. */
void keepers_pass_packet(struct keepers *keepers, struct reader packet);

typedef struct keepers Keepers;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keepers, keepers_close)
