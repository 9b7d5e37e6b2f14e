/* Jobs that only pretend to run. They tell their moms what real keepers do, with no delay.
 *
 * A script goes on until it is chosen to end. Scripts end in the order that they would if each took
 * a random part of its walltime. */
#pragma once

#include "mom/protocol/runs.h"

/* Those of all nodes together. */
struct scripts {
    GSequence *running; /* the next to end first */
    int64_t now_s;      /* when the last would have ended */
    int64_t started;
    int64_t finished; /* as the server has acknowledged */
    int64_t ending;   /* as it has yet to */
};

/* Those of one node. */
struct keepers {
    struct keeping keeping;
    struct scripts *scripts;
    const struct start_order *order; /* that is being carried out */
};

struct keepers keepers_for(struct scripts *scripts);
/* Lets go of a node's runs, before they are cleared. */
void keepers_dismiss(struct runs *runs);
/* False if none is running. */
bool scripts_end_next(struct scripts *scripts);
