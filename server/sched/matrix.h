/* The gang matrix. Its columns are CPUs and its rows take turns. Each time-shared job is a tenant
 * of one row, with a seat on each of its nodes. Tenants that have a CPU in common are rivals.
 *
 * Two rules hold after every change: rivals are in different rows; and each tenant is in the lowest
 * row that has none of its rivals, so rows that could be one are one, and no row is empty.
 *
 * seating.h finds a job its place, and rotation.h works out when each tenant runs. */
#pragma once

#include <glib.h>

#include "lib/model/amounts.h"
#include "lib/model/job_id.h"
#include "lib/model/turns.h"

/* A set of rows. */
typedef uint64_t row_set;

static inline row_set only_row(guint row)
{
    return UINT64_C(1) << row;
}

/* A node's columns. */
struct site {
    void *owner;
    GStrv labels; /* the first is its name */
    guint cpu_count;
    bool *closed;        /* for each CPU, whether it is kept from new tenants */
    row_set *columns;    /* for each, the rows in which it is taken */
    struct amounts room; /* what is left of all but CPUs: the rows do not share that */
    GPtrArray *seats;
    guint position; /* among the blocks */
};

struct seat {
    struct tenant *tenant;
    struct site *site;
    GArray *cpus;
};

struct tenant {
    struct job_key job;
    guint row;
    bool active; /* one that is not keeps its seats, and takes no time */
    GPtrArray *seats;
    GHashTable *rivals;
    struct turns turns; /* those that its nodes follow, which are for the matrix's user to set */
    /* From the last plan. */
    struct turns planned;
    int64_t waited_us;    /* for a turn by `planned.from_us`, since an earlier plan */
    row_set rows_run;     /* in which it runs, if only in some rounds */
    row_set rows_in_turn; /* through which it and all who are linked to it by rivalry rotate */
};

struct matrix {
    GHashTable *sites;
    GHashTable *tenants;
    guint tenants_in_row[MOST_ROWS];
    struct blocks *blocks; /* NULL until matrix_blocks(), and again after the sites have changed */
    /* Sets of tenants, for the matrix's user to empty. */
    GHashTable *moved;     /* to another row */
    GHashTable *unplanned; /* whose turns may have to change */
};

struct matrix *matrix_new(void);
void matrix_free(struct matrix *matrix);
/* Whether it has a tenant, or has been searched for a place. */
bool matrix_is_in_use(const struct matrix *matrix);
guint matrix_row_count(const struct matrix *matrix);
const struct blocks *matrix_blocks(struct matrix *matrix);

/* It has no CPUs until they are set. */
struct site *matrix_add_site(struct matrix *matrix, void *owner);
/* It must have no seats. */
void matrix_remove_site(struct matrix *matrix, struct site *site);
void site_set_labels(struct matrix *matrix, struct site *site, const char *const *labels);
/* `closed` has an entry for each CPU, and is taken over. */
void site_set_room(struct matrix *matrix, struct site *site, guint cpu_count, bool *closed,
                   const struct amounts *room);

/* The row and the seats must be free: from seating_find(), or as they were stored. */
struct tenant *matrix_add_tenant(struct matrix *matrix, struct job_key job, guint row);
void tenant_add_seat(struct matrix *matrix, struct tenant *tenant, struct site *site, GArray *cpus);
void tenant_set_active(struct matrix *matrix, struct tenant *tenant, bool active);
/* Frees it, and moves others down into the room that it leaves. */
void matrix_remove_tenant(struct matrix *matrix, struct tenant *tenant);
/* The rows that its rivals are in, or only its active ones. */
row_set tenant_rival_rows(const struct tenant *tenant, bool only_active);
/* The part of the time that it runs. */
double tenant_share(const struct tenant *tenant);

/* A set of jobs or tenants, which both start with their key. Its order does not depend on their
 * addresses, so the same events always have the same outcome. */
static inline GHashTable *job_set_new(void)
{
    return g_hash_table_new(job_key_hash, NULL);
}

/* Visits a set of pointers, such as a tenant's rivals. */
#define SET_FOREACH(type, each, set)                                                               \
    for (GHashTableIter each##_iter, *each##_once = set_start(&each##_iter, set); each##_once;     \
         each##_once = NULL)                                                                       \
        for (typeof(type) *(each); g_hash_table_iter_next(&each##_iter, (void **)&(each), NULL);)

static inline GHashTableIter *set_start(GHashTableIter *iterator, GHashTable *set)
{
    g_hash_table_iter_init(iterator, set);
    return iterator;
}
