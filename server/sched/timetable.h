/* Who is on a node until when, and who is to be. Times are in seconds since the epoch. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "lib/model/amounts.h"

/* A job with no walltime is taken to end after so long, yet to be in the way of all that comes. */
#define UNKNOWN_LENGTH_S (INT64_C(1) << 32)
#define FOR_EVER (INT64_C(1) << 62)

/* Tenants of the gang matrix only ever move down. So a time-shared job's reservation is for the top
 * row, and those in lower rows do not stand in its way. */
enum layer {
    LAYER_ALONE,
    LAYER_TOP_ROW,
    LAYER_LOWER_ROW
};

/* What a running job gives up to a preemptor. */
enum yield {
    YIELDS_NOTHING,
    YIELDS_CPUS,
    YIELDS_ALL
};

struct timetable {
    void *owner;
    struct amounts capacity;
    GPtrArray *visits;
};

/* A job's time on its nodes. A claim is one that has yet to begin. */
struct stay {
    int64_t start; /* 0 unless it is a claim */
    int64_t end;
    enum layer layer;
    enum yield yield;
    struct amounts total;
    GPtrArray *visits;
    GList ending;          /* its place in the profile */
    bool is_posted;        /* only then does it count */
    bool is_being_cleared; /* a claim for which jobs are being requeued */
};

/* A stay's part of one node. */
struct visit {
    struct stay *stay;
    struct timetable *timetable;
    struct amounts amounts;
    const GArray *seat; /* the CPUs of a time-shared job that is running, else NULL */
};

/* The time for which somebody wants a node. */
struct tenure {
    int64_t now;
    int64_t start;
    int64_t end;
    enum layer layer;
    bool preempts;
};

void timetable_init(struct timetable *timetable, void *owner);
/* The stays lose their part of it. */
void timetable_clear(struct timetable *timetable);
/* What is free throughout the tenure. */
struct amounts timetable_room(const struct timetable *timetable, const struct tenure *tenure);

struct stay *stay_new(int64_t start, int64_t end, enum layer layer);
/* An exclusive stay has all the node's CPUs. */
struct visit *stay_add_visit(struct stay *stay, struct timetable *timetable, struct amounts amounts,
                             bool exclusive);
void stay_free(struct stay *stay);

/* A job that is overdue is expected to take as long again. So nothing waits for one that is stuck
 * as if it were just about to end. */
static inline int64_t expected_end(int64_t end, int64_t now)
{
    return end > now ? end : now + 1 + (now - end);
}

static inline struct visit *stay_visit(const struct stay *stay, guint index)
{
    return stay->visits->pdata[index];
}

typedef struct stay Stay;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stay, stay_free)
