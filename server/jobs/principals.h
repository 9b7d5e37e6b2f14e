/* Whom jobs run for: users, groups, accounts, queues and QOS levels. Each has its settings, what
 * its running jobs have, and its past usage, which is stored. */
#pragma once

#include "server/config/config.h"
#include "server/jobs/census.h"
#include "server/nodes/nodes.h"

enum limited {
    LIMITED_JOBS,
    LIMITED_CPUS,
    LIMITED_NODES,
    LIMITED_COUNT
};

#define RUNS_REMEMBERED 2

struct principal {
    enum principal_kind kind;
    char *name;

    /* Its settings, or else those of its kind's DEFAULT. */
    int priority;
    struct target target;
    struct limit limits[LIMITED_COUNT]; /* INT64_MAX where there is none */
    bool preemptor;
    bool preemptee;
    bool no_backfill;
    bool no_reservation;

    int64_t jobs;
    int64_t cpus;
    GHashTable *nodes; /* the number of its jobs on each */
    struct meter meter;
    /* principal_usage(), which holds for that moment and configuration. */
    double usage;
    int64_t usage_ms;
    uint64_t usage_epoch;
    int64_t last_runs_s[RUNS_REMEMBERED]; /* a user's, the latest first; 0 for none */
};

struct principals {
    struct config *config;
    GTree *by_key; /* KIND.NAME */
    struct meter total;
    GHashTable *unstored;
    uint64_t config_epoch;
    bool is_metering;
    bool has_preemptor;
};

void principals_init(struct principals *principals, struct config *config);
void principals_clear(struct principals *principals);
/* Takes a record of the settings table, and says whether it was one of usage. */
bool principals_load(struct principals *principals, const char *key, const struct attrs *stored);
/* Takes up changed settings. */
void principals_refresh(struct principals *principals);
/* Stores the usage of those whose jobs have started or ended. */
void principals_store(struct principals *principals);

/* It is made if need be, and lasts as long as the server. */
struct principal *principal_named(struct principals *principals, enum principal_kind kind,
                                  const char *name);
/* Its own setting, else DEFAULT's, else NULL. */
const char *principal_setting(const struct config *config, enum principal_kind kind,
                              const char *name, const char *attribute);

/* Counts a job that starts on these shares, or with a sign of -1 ends. */
void principals_count(const struct party *party, const GPtrArray *shares, int sign);
/* From now on the party uses so many more CPUs. */
void principals_charge(struct principals *principals, const struct party *party, double cpus);
void principals_note_run(struct principals *principals, const struct party *party, int64_t seconds);

/* Its part of all usage, in percent. */
double principal_usage(struct principals *principals, struct principal *principal);
/* For OBJECT_SHARE. NULL is for the total. */
void principal_describe(struct principals *principals, struct principal *principal,
                        struct attrs *derived);
