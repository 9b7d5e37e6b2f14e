/* What a waiting job asks of the scheduler. Jobs that ask in the same words share one, so that the
 * words are parsed once and the result is held once. */
#pragma once

#include "lib/model/request.h"

struct demand {
    struct request *request;
    int64_t walltime_s; /* 0 for none */
    int priority;
    int system_priority;
};

/* What jobs ask for, or have. */
struct load {
    struct amounts amounts;
    int64_t nodect;
};

struct need {
    struct demand demand;
    struct load load;
    char *key;         /* equal for equal demands, whatever their words */
    GHashTable *known; /* the table that has it, or NULL */
    struct attrs words;
};

/* Takes over the request. */
struct need *need_new(struct demand demand);
struct need *need_ref(struct need *need);
void need_unref(struct need *need);

/* A table of the needs that are in use. */
GHashTable *needs_new(void);
/* For when the same words may have come to mean something else. */
void needs_forget(GHashTable *known);
/* A new reference to the need of a job with these attributes; NULL if they cannot be parsed. */
struct need *needs_find(GHashTable *known, const struct metrics *metrics, const struct attrs *job);

typedef struct need Need;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Need, need_unref)
