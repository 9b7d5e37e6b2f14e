/* A live copy of the cluster in brief: every node, and of every job just enough to count, filter
 * and page them, in about 100 bytes. The change stream keeps it:
 *
 *     changes_new(client, mirror_interests, NULL, &mirror_handlers, mirror)
 *
 * What else is shown of a page's jobs is fetched when it is shown, with objects_fetch_named(). */
#pragma once

#include "lib/client/changes.h"

/* An array is in each phase that any of its unfinished tasks is in. */
enum job_phase {
    PHASE_ACTIVE,  /* R, S and E */
    PHASE_WAITING, /* Q, H and W */
    PHASE_ENDED,   /* C */
    PHASE_COUNT
};

struct live_job {
    uint64_t number;
    const char *user; /* these two are interned */
    const char *queue;
    char name[];
};

struct live_node {
    char *name;
    const char *state; /* see node_maui_state() */
    int64_t cpus;
    int64_t used_cpus;
    int64_t gpus;
    int64_t used_gpus;
    bool is_usable;      /* it is up and online */
    bool is_time_shared; /* it has jobs in the gang matrix */
};

struct mirror {
    char *server;             /* its name; NULL until it has been listed */
    GSequence *nodes;         /* of struct live_node, in the order of their names */
    GTree *jobs[PHASE_COUNT]; /* sets of struct live_job, in the order of their numbers */
    GTree *reserved;          /* the same, of those that have a reserved_start */
    uint64_t changes;         /* counts them */
};

extern const struct interest mirror_interests[];
extern const struct change_handlers mirror_handlers;

struct mirror *mirror_new(void);

/* Each is NULL for any. */
struct job_filter {
    const char *user;
    const char *queue;
    const char *name; /* a part of it */
};

/* Up to `limit` jobs of a phase, after the first `offset`: the oldest first, but of those that have
 * ended the newest. They last until the next change. `total` gets how many pass the filter. */
GPtrArray *mirror_page(const struct mirror *mirror, enum job_phase phase,
                       const struct job_filter *filter, guint offset, guint limit, guint *total);
bool mirror_has_job(const struct mirror *mirror, enum job_phase phase, uint64_t number);

/* Its name is the object's own. */
struct live_node live_node_of(const struct object_status *object);

/* The sum of some nodes. */
struct node_totals {
    int64_t nodes;
    int64_t down;
    int64_t offline; /* and not down */
    int64_t cpus;
    int64_t used_cpus;
    int64_t free_cpus; /* on usable nodes */
    int64_t gpus;
    int64_t used_gpus;
    int64_t free_gpus;
};

void node_totals_add(struct node_totals *totals, const struct live_node *node);
struct node_totals mirror_totals(const struct mirror *mirror);

/* Visits the nodes from an index on. */
#define EACH_LIVE_NODE(each, mirror, from)                                                         \
    for (GSequenceIter *each##_at = g_sequence_get_iter_at_pos((mirror)->nodes, (int)(from));      \
         !g_sequence_iter_is_end(each##_at) && ((each) = g_sequence_get(each##_at));               \
         each##_at = g_sequence_iter_next(each##_at))
