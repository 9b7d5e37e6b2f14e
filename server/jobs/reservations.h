/* Administrative and standing reservations: whole nodes that only some jobs may use for a time.
 * They are the catalogue's objects, in the form in which a pass reads them. */
#pragma once

#include "server/config/config.h"
#include "server/jobs/census.h"
#include "server/nodes/nodes.h"
#include "server/sched/calendar.h"

struct reservation {
    char *name;
    struct attrs attributes;
    const char *lacks; /* what keeps it from having any effect, or NULL */
    struct calendar calendar;
    GHashTable *nodes;
    int64_t max_walltime_s;
};

struct reservations {
    struct config *config;
    struct nodes *nodes;
    GPtrArray *all;
    uint64_t epoch;     /* of the configuration and the nodes' roster, which they were made from */
    bool is_stored;     /* the nodes that they have chosen */
    struct alarm alarm; /* for when the next period begins or ends */
};

void reservations_init(struct reservations *reservations, struct config *config,
                       struct nodes *nodes);
void reservations_clear(struct reservations *reservations);
/* They last until the next change to the configuration or to a node. */
const GPtrArray *reservations_all(struct reservations *reservations);
/* One with a node_count keeps its nodes from then on, for as long as it names them. */
void reservations_store_choices(struct reservations *reservations);
/* Also by Maui's names: maint for maint.0, and dev.1.0 for dev. */
struct reservation *reservations_find(struct reservations *reservations, const char *name);

/* Checks the attributes that one is to have. */
bool reservation_check(const struct reservations *reservations, const struct attrs *before,
                       const struct attrs *attributes, GPtrArray *warnings, GError **error);
/* Warns of the running jobs that will be in its way. */
void reservation_warn_of_jobs(struct reservation *reservation, int64_t now, GPtrArray *warnings);
/* Whether it admits some jobs for their user, group or account. */
bool reservation_has_guests(const struct reservation *reservation);
/* A walltime of 0 is none. */
bool reservation_admits(const struct reservation *reservation, const struct party *party,
                        int64_t walltime_s);
void reservation_describe(struct reservation *reservation, int64_t now, struct attrs *derived);
