/* All that the server's core knows of what is outside it. The core reads no clock and does no I/O:
 * its driver sets the time and the room on disk before each event, and takes the batch afterwards.
 * The daemon is one driver, and tests are others. */
#pragma once

#include "server/world/batch.h"
#include "server/world/journal.h"

/* Since the server started. */
struct job_counts {
    uint64_t submitted;
    uint64_t started;
    uint64_t ended;
    uint64_t requeued;
    uint64_t cancelled;
};

struct world {
    int64_t now_ms;       /* since the epoch */
    int64_t room_bytes;   /* what new jobs may still take of the disk */
    uint64_t incarnation; /* of the store */
    struct batch *batch;  /* the open one */
    GSequence *alarms;
    GSequence *countdowns; /* alarms by the steady clock */
    int64_t skew_ms;       /* by how much that is ahead of `now_ms` */
    int64_t stored_skew_ms;
    /* Batches are numbered from 1, and the numbers wrap round. A driver that keeps the second of
     * these takes a reply that reveals no uncommitted change from the third, after each request. */
    uint32_t open_batch;
    uint32_t first_uncommitted; /* or 0 */
    GBytes *prompt_reply;
    uint64_t next_account; /* the key of the next accounting record */
    struct job_counts job_counts;
    struct journal *journal; /* NULL while no client follows the changes */
};

/* A time at which something is due. It is part of the object that it is for; it starts off. */
struct alarm {
    int64_t when_ms;
    GSequenceIter *place;
    void (*ring)(void *context, struct alarm *alarm);
    void *context;
};

void world_init(struct world *world, uint64_t incarnation, int64_t now_ms);
void world_clear(struct world *world);
/* Closes the open batch, returns it, and opens another. */
struct batch *world_take_batch(struct world *world);

/* Whether the batch with that number is known to be committed. */
static inline bool world_has_committed(const struct world *world, uint32_t batch)
{
    return world->first_uncommitted
        && batch - world->first_uncommitted > world->open_batch - world->first_uncommitted;
}

static inline int64_t world_seconds(const struct world *world)
{
    return world->now_ms / 1000;
}

/* The time of day may be set at any moment. This clock starts out the same, but never jumps, and
 * goes on across restarts. Gangs' turns and all intervals go by it. */
static inline int64_t world_steady_ms(const struct world *world)
{
    return world->now_ms + world->skew_ms;
}

/* The key, among the settings, of the record that has the skew. */
#define WORLD_RECORD "clock"
void world_load(struct world *world, const struct record *stored);
/* Puts the steady clock forward, if it is behind a time that it has shown before the last restart.
 * No countdown is the shorter for that. */
void world_catch_up(struct world *world, int64_t shown_ms);
/* Stores the skew, if the time of day has been set. */
void world_store(struct world *world);

void alarm_set(struct world *world, struct alarm *alarm, int64_t when_ms);
/* The same by the steady clock. */
void alarm_set_after(struct world *world, struct alarm *alarm, int64_t delay_ms);
void alarm_cancel(struct alarm *alarm);
/* Turns off and rings those whose time has come. */
void world_ring_alarms(struct world *world);
/* When the next alarm is due, or INT64_MAX. */
int64_t world_next_alarm_ms(const struct world *world);
