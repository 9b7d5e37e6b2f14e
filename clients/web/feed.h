/* The mirror of the cluster, kept by a thread that follows the server's change stream. That thread
 * runs until the program ends. */
#pragma once

#include "clients/live/mirror.h"

struct feed;

/* The client gives only the server's address. */
struct feed *feed_start(const struct client *client);

/* Any thread may call these. Only the last ever waits for the mirror. */

/* It differs whenever something that is shown may have changed. */
guint feed_version(const struct feed *feed);
/* Has the version differ, for a change that the mirror does not hold. */
void feed_touch(struct feed *feed);
enum changes_state feed_state(const struct feed *feed);
/* Fails with PBSE_NOSERVER and the cause, unless the state is CHANGES_CURRENT. */
bool feed_is_current(struct feed *feed, GError **error);
/* The same, and locks the mirror until the result is freed. */
GMutexLocker *feed_hold(struct feed *feed, const struct mirror **mirror, GError **error);
