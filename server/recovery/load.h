/* From a store to a server's core in memory, if the store is sound. */
#pragma once

#include "server/requests/server.h"
#include "server/store/store.h"

enum scrutiny {
    SCRUTINY_AT_START, /* all that one pass over the store can show */
    SCRUTINY_THOROUGH  /* also each blob against its hash, and the records of the history */
};

struct server *load_checked(struct store *store, enum scrutiny scrutiny, GError **error);
