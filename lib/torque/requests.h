/* libtorque's requests to a job's keepers. It has no thread, so they move on only while one of
 * these functions runs. */
#pragma once

#include "lib/relay/inside.h"
#include "lib/torque/tm_.h"

struct requests;

/* Where an answer goes. */
struct answer_plan {
    void (*take)(const struct answer_plan *plan, const struct parcel *result);
    void *into;
    int room;
    int *count;
};

/* `path` is as for inside_connect(). */
struct requests *requests_open(const char *path, GError **error);
void requests_close(struct requests *requests);
const struct inside *requests_inside(const struct requests *requests);

/* These return a TM_ code. `request` becomes a PARCEL_OPEN. */
int requests_send(struct requests *requests, unsigned node, struct parcel request,
                  struct answer_plan plan, tm_event_t *event);
/* Gives the next event that is complete and its own code, or TM_NULL_EVENT. */
int requests_poll(struct requests *requests, bool wait, tm_event_t *event, int *code);
