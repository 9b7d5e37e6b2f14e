/* The buddy blocks of a matrix, and an index over them. Private to server/sched.
 *
 * A block is a run of 2^k sites that starts at a multiple of its length, in the order of their
 * names; or such a run of CPUs within a site. So nodes may be uneven, and of any number. A block's
 * load is the number of rows in which any of it is taken. Closed CPUs are no part of any block. */
#pragma once

#include "server/sched/matrix.h"

/* Size class k is for more than 2^(k-1) CPUs, and up to 2^k. */
#define SIZE_CLASSES 32
#define NO_BLOCK UINT8_MAX

struct block {
    bool is_stale; /* a site of it has changed */

    row_set rows;
    int64_t cpus;
    guint open_sites;
    struct amounts most_room; /* on any one site, metric by metric */
    /* The lowest load of a block within it that is of each size class or larger; or NO_BLOCK. */
    uint8_t least_load[SIZE_CLASSES];
    uint16_t most_free[MOST_ROWS]; /* CPUs of any one site, in each row */
};

struct blocks {
    GPtrArray *sites;     /* in the order of their names */
    guint width;          /* their number, rounded up to a power of two */
    struct block *tree;   /* the whole is at 1, and the halves of n at 2n and 2n + 1 */
    GHashTable *by_label; /* the positions of the sites that have it, as a rising GArray */
};

/* A block of whole sites. */
struct span {
    guint first;
    guint width;
};

struct blocks *blocks_new(GHashTable *sites);
void blocks_free(struct blocks *blocks);
/* A job changes many sites at once, so each block is worked out anew only when it is next needed.
 */
void blocks_note_change(struct blocks *blocks, const struct site *site);
void blocks_refresh(struct blocks *blocks);

/* Whether each of the labels is on some site of the span. A choice is tested only on a span of one.
 */
bool blocks_have_labels(const struct blocks *blocks, struct span span, char *const *labels);
/* The rows in which any of a run of a site's CPUs is taken. False if one of them is closed. */
bool site_rows_of_run(const struct site *site, guint first, guint count, row_set *rows);

static inline const struct block *block_at(const struct blocks *blocks, struct span span)
{
    return &blocks->tree[(blocks->width + span.first) / span.width];
}

static inline struct span span_half(struct span span, guint which)
{
    return (struct span){span.first + which * (span.width / 2), span.width / 2};
}

static inline guint load_of(row_set rows)
{
    return (guint)__builtin_popcountll(rows);
}

static inline guint size_class(int64_t cpus)
{
    return cpus > 1 ? MIN(g_bit_storage((gulong)cpus - 1), SIZE_CLASSES - 1) : 0;
}
