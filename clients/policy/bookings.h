/* All that Maui calls a reservation: a period of an operator's one, what an active job has, and
 * what is set aside for a waiting job. */
#pragma once

#include "clients/policy/cells.h"
#include "clients/policy/objects.h"

struct booking {
    char *name;
    char *owner;       /* the reservation that it is a period of, or the job's whole id */
    char *user;        /* the job's, or the first that the reservation admits; or NULL */
    const char *state; /* the job's, or NULL if it is no job's */
    bool active;       /* it is of a job that has started */
    struct period period;
    struct attrs cpus; /* by node */
};

/* An array of struct booking, the jobs' first. A reservation has only those of its nodes that are
 * in `nodes`. */
GPtrArray *bookings_fetch(struct client *client, const GPtrArray *nodes, int64_t now,
                          GError **error);

/* One of a reservation's `periods`. */
struct period period_parse(const char *text);

int64_t booking_node_count(const struct booking *booking);
int64_t booking_cpu_count(const struct booking *booking);

static inline const char *booking_type(const struct booking *booking)
{
    return booking->state ? "Job" : "User";
}
