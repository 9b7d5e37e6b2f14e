/* A tree of consumers, in the order of weighted dominant-resource fairness.
 *
 * A consumer's dominant share is the largest part that it has of any one metric. Among siblings,
 * the lowest share for its ratio comes first, and of equals the one with the lowest rank.
 * The plan lists the branches. Each name that jobs go by is a leaf, with ratio 1, below the branch
 * of that name or else below the root. A branch keeps in order only those of its children that have
 * jobs waiting, so a change costs a logarithm for each level. */
#pragma once

#include "server/sched/waitlist.h"

#define NOBODY_WAITS UINT64_MAX

/* A search passes over a consumer where one for the same purpose has failed in the same era. */
enum purpose {
    FOR_HEAD,
    FOR_BACKFILL,
    PURPOSE_COUNT
};

struct consumer {
    char *name; /* a branch's is its path */
    struct consumers *tree;
    struct consumer *parent;
    int64_t ratio; /* in hundredths */
    struct amounts limit;
    struct amounts used;       /* by all below it too */
    struct waitlist *waitlist; /* a leaf's; for the tree's user to make and fill */

    double standing;
    uint64_t first_rank;   /* a leaf's is given; a branch has that of its first contender */
    GSequence *contenders; /* a branch's */
    GSequenceIter *place;  /* among its parent's */
    uint64_t failed_in[PURPOSE_COUNT];
};

struct consumers {
    void *owner;
    struct amounts capacity;
    struct consumer *root;
    GHashTable *branches;     /* by path */
    GHashTable *by_last_name; /* the first branch to have been listed with each */
    GHashTable *leaves;       /* by name; they last as long as the tree */
    uint64_t eras[PURPOSE_COUNT];
};

void consumers_init(struct consumers *tree, void *owner);
void consumers_clear(struct consumers *tree);

/* Takes the branches away. Make the new ones, set the capacity, and then put the leaves back. */
void consumers_fell(struct consumers *tree);
/* It is made if need be, and so are those above it. */
struct consumer *consumers_branch(struct consumers *tree, const char *path);
void consumers_attach_leaves(struct consumers *tree);
/* It is made if need be. Its name may be a branch's path, or the last part of that. */
struct consumer *consumers_leaf(struct consumers *tree, const char *name);

void consumer_charge(struct consumer *leaf, const struct amounts *amounts, int sign);
/* Call it whenever the leaf's waiting jobs have changed. */
void consumer_set_first_rank(struct consumer *leaf, uint64_t rank);

double consumer_share(const struct consumer *consumer);
/* The leaf, or one above it, whose limit on `metric` more would break, now or by itself; or one
 * with ratio 0, and NO_METRIC. NULL if there is none. */
const struct consumer *consumer_stopping(const struct consumer *leaf, const struct amounts *more,
                                         bool now, enum metric *metric);

/* Whether a search is known to find nothing; and saying that it would. */
bool consumers_are_searched(const struct consumers *tree, enum purpose purpose);
void consumers_skip_search(struct consumers *tree, enum purpose purpose);
/* Offers leaves that have jobs waiting to `pick`, the neediest first, and returns the first result
 * that is not NULL. */
void *consumers_search(struct consumers *tree, enum purpose purpose,
                       void *(*pick)(void *context, struct consumer *leaf), void *context);
