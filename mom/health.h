/* Whether the node is fit for jobs: the site's health check, its limits on the load, and whether
 * the mom has the room and the descriptors to start one. */
#pragma once

#include <event2/event.h>

#include "mom/config.h"

struct health;

/* Starts the first check. `on_change` is called when there is something new to report. */
struct health *health_new(struct event_base *loop, const struct attrs *settings,
                          void (*on_change)(void *context), void *context);
void health_free(struct health *health);

/* False until the first check has ended, so that a broken node is never offered as free. */
bool health_is_known(const struct health *health);
/* A run has ended. `failed_to_start` is for a cause that may be the node's. */
void health_note_end(struct health *health, bool failed_to_start);
/* Whether a few more files can be opened. */
bool health_has_descriptors(void);
/* Adds state, and any message, to the node's status. */
void health_describe(const struct health *health, struct attrs *status);
