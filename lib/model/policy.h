/* The vocabulary of scheduling policy: the factors of a priority, and the values that settings
 * take.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/model/attrs.h"

/* Whom a job runs for. Maui calls these its credentials. */
enum principal_kind {
    PRINCIPAL_USER,
    PRINCIPAL_GROUP,
    PRINCIPAL_ACCOUNT,
    PRINCIPAL_QUEUE,
    PRINCIPAL_QOS,
    PRINCIPAL_KINDS
};

/* As in qmgr: user, group, account, queue or qos. */
const char *principal_kind_name(enum principal_kind kind);
/* Whom of that kind a job runs for, or NULL. */
const char *principal_name_in(const struct attrs *job, enum principal_kind kind);

/* The object whose attributes hold for those of its kind that do not set them. */
#define DEFAULT_PRINCIPAL "DEFAULT"

enum component {
    COMPONENT_CREDENTIALS,
    COMPONENT_FAIRSHARE,
    COMPONENT_SIZE,
    COMPONENT_SERVICE,
    COMPONENT_COUNT
};

enum factor {
    FACTOR_PRIORITY, /* one for each kind of principal */
    FACTOR_JOB = FACTOR_PRIORITY + PRINCIPAL_KINDS,
    FACTOR_FAIRSHARE, /* likewise */
    FACTOR_NODES = FACTOR_FAIRSHARE + PRINCIPAL_KINDS,
    FACTOR_CPUS,
    FACTOR_MEMORY,
    FACTOR_WALLTIME,
    FACTOR_CPU_SECONDS,
    FACTOR_QUEUE_TIME,
    FACTOR_XFACTOR,
    FACTOR_COUNT
};

/* The server's attribute weight_NAME weighs it. */
const char *factor_name(enum factor factor);
enum component factor_component(enum factor factor);

/* A job of a higher tier goes first, whatever its priority. */
enum tier {
    TIER_ORDINARY,
    TIER_AGED,  /* it has waited for overtake_age */
    TIER_SYSTEM /* by setspri */
};

#define SYSTEM_PRIORITY_BASE 1000000000
#define MOST_RESERVED_JOBS 1000

/* "HARD" or "SOFT,HARD". */
struct limit {
    int64_t soft;
    int64_t hard;
};

bool limit_parse(const char *text, struct limit *limit);

/* A percentage of all usage. "25+" only ever raises a priority, and "25-" only lowers it. */
struct target {
    double percent;
    bool raises;
    bool lowers;
};

bool target_parse(const char *text, struct target *target);
/* As in Maui: whether a usage is under a floor, over a cap, or 5 points off a target. */
bool target_is_missed(const struct target *target, double usage);

/* Names of days, ranges such as Mon-Fri, or all. Bit 0 is for Monday. */
bool days_parse(const char *text, unsigned *days);
char *days_format(unsigned days);
