/* A set of hosts with room on them, indexed so that a search visits only likely hosts: by label,
 * and under each label by free CPUs and then by name. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/amounts.h"

struct pool;

struct host {
    const char *name;
    void *owner;
    struct amounts room;
    GStrv labels;
    GSequenceIter **entries; /* its place among all hosts, then under each label */
    bool in_use;             /* by any job; for the pool's user to set */
    bool is_closed;          /* even to what needs no CPU; the same */
};

enum pool_order {
    FULLEST_FIRST,
    EMPTIEST_FIRST
};

/* How pieces that may share hosts are put on them. */
enum filling {
    FILL_FEWEST,  /* on as few as will do */
    FILL_FULLEST, /* on the fullest, one after another */
    FILL_EVENLY,  /* each on the one that has room for the most */
};

/* Shows hosts otherwise than they are in their pool. Each function may be NULL. */
struct lens {
    /* Lessens a host's room. */
    void (*narrow)(const struct lens *lens, void *owner, struct amounts *room);
    /* Puts hosts in another order: the lowest first, and then by name. That looks at them all. */
    double (*rank)(const struct lens *lens, void *owner);
    bool last_first; /* of those with equal rank */
    enum filling filling;
    const GPtrArray *among; /* all the hosts that could suit, if that is known; or NULL */
    int64_t *effort;        /* counts those that are looked at; or NULL */
};

struct pool_search {
    char *const *labels;
    const struct amounts *need;
    enum pool_order order;
    int64_t limit;
    bool only_unused;
    const struct lens *lens; /* or NULL */
    bool only_open;
};

struct pool *pool_new(void);
void pool_free(struct pool *pool);

/* The first label is the host's name. */
struct host *pool_add(struct pool *pool, void *owner, const char *const *labels,
                      const struct amounts *room);
void pool_remove(struct pool *pool, struct host *host);
void pool_set_room(struct pool *pool, struct host *host, const struct amounts *room);

/* The room on all hosts together. */
const struct amounts *pool_room(const struct pool *pool);
/* Up to `limit` hosts that have all the labels and room for `need`. Equally full hosts come in the
 * order of their names. */
GPtrArray *pool_find(const struct pool *pool, char *const *labels, const struct amounts *need,
                     enum pool_order order, int64_t limit);
GPtrArray *pool_search(const struct pool *pool, struct pool_search for_what);
/* The room as a lens, which may be NULL, shows it. */
struct amounts lens_room(const struct lens *lens, void *owner, struct amounts room);
/* Whether a host with these labels meets one that is asked for. */
bool labels_meet(char *const *labels, const char *wanted);

typedef struct pool Pool;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)
