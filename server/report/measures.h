/* What the daemon has done since it started, and how long that took. pbs_stats(8) says what each
 * figure means. They are kept in memory alone, and only the loop's thread may touch them. */
#pragma once

#include "server/report/histogram.h"
#include "server/world/world.h"

/* Any other type of request is counted with type 0. */
#define COUNTED_TYPES MSG_ORDER_START

struct connection_counts {
    guint moms;
    guint clients;
    guint handshakes;
    uint64_t accepted;
};

struct measures {
    gint64 since_us; /* by the time of day */
    gint64 started_us;
    struct histogram turn_us;
    struct histogram turn_cpu_us;
    struct histogram settle_us;
    struct histogram commit_us;
    struct histogram commit_bytes;
    struct histogram commit_writes;
    struct request_measures *requests[COUNTED_TYPES];
    GArray *open;  /* when each request came that has joined the open batch */
    GArray *taken; /* the same for the batch before it */
};

/* All other times are of g_get_monotonic_time(). */
struct measures *measures_new(void);
void measures_free(struct measures *measures);

/* The loop has just dealt with a request. Unless it is answered, that waits for the open batch. */
void measures_note_request(struct measures *measures, uint32_t type, gint64 began_us,
                           bool is_answered);
/* The open batch has been closed; and that one has been delivered. */
void measures_take_batch(struct measures *measures);
void measures_note_delivery(struct measures *measures);

struct statistics measures_describe(const struct measures *measures, const struct job_counts *jobs,
                                    struct connection_counts connections);
