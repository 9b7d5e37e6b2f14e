/* Many moms on one loop. Around the real dialogue, each is what mom/uplink.c is. */
#pragma once

#include <event2/event.h>

#include "contrib/bench/load/keepers.h"
#include "lib/client/address.h"

#define NODE_CPUS 64

struct moms {
    struct event_base *loop;
    const struct address *server;
    guint count;
    guint relay_count; /* how many of them open a second connection, as real ones all do */
    guint registered;
    int64_t registrations;
    struct scripts scripts;
    struct mom *each;
    struct workers *diallers;
    gint64 refused_us; /* when a dial last found no server */
    gint closing;
};

/* They dial at once. The first four fields must be set. */
void moms_start(struct moms *moms);
void moms_clear(struct moms *moms);
