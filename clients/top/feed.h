/* What is known of the cluster. A thread of its own talks to the server, so that keys work while
 * that is away or hangs. It may be in a call when the program ends, so a feed is never freed. */
#pragma once

#include "clients/live/mirror.h"
#include "clients/policy/objects.h"

/* Hold the lock to read any of this but `news`. */
struct feed {
    GMutex lock;
    int news; /* an eventfd, which can be read once there is something new to show */
    struct mirror *mirror;
    enum changes_state state;
    GError *trouble;      /* why the state is CHANGES_AWAY; NULL before the first try */
    gint64 busy_since_us; /* of a call that is under way, or 0 */
    char *page;           /* the numbers of the jobs on show, parted by commas */
    GPtrArray *details;   /* of those, or of an earlier page's */
    bool has_page;        /* of those */
    /* The thread's own. */
    struct client *client;
    int nudge;
};

/* It takes the client over. */
struct feed *feed_start(struct client *client, GError **error);

/* These need the lock. */

/* Has the details of these jobs fetched, and kept fresh. */
void feed_set_page(struct feed *feed, const char *numbers);
/* NULL if they have yet to come. */
const struct object_status *feed_details(const struct feed *feed, uint64_t number);
/* Whether the server is taking long over an answer. */
bool feed_is_stalled(const struct feed *feed);
