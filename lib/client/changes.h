/* Following the server's change stream, to keep a live copy of some of its objects.
 *
 *     static const struct interest interests[] = {
 *         {OBJECT_NODE, "state,np"}, {OBJECT_JOB, "job_state,array_state_count"}, {0}};
 *     g_autoptr(Changes) changes = changes_new(client, interests, NULL, &handlers, context);
 *
 *     while (changes_advance(changes, &error)) {
 *         if (changes_state(changes) == CHANGES_CURRENT)
 *             draw(context);
 *         changes_wait(changes, STDIN_FILENO, -1);
 *     }
 *
 * The handlers first get every object, and from then on each one that changes, as it then is: what
 * has come and gone meanwhile is passed over. They are called only from changes_advance(). After a
 * restart of the server, or if the caller has fallen too far behind, it all starts again by itself.
 *
 * Jobs are those that qstat lists, so an array is one object, which changes with any of its tasks.
 * OBJECT_SERVER changes with any setting, also of a queue or a reservation, but not with the counts
 * of jobs. What only drifts is no change: a job's use, priority and reason to wait, and a node's
 * load. The stream has a connection of its own, and does not use the client's. */
#pragma once

#include "lib/client/client.h"

struct interest {
    enum object_kind kind; /* OBJECT_SERVER, OBJECT_NODE or OBJECT_JOB */
    const char *wanted;    /* attributes, parted by commas; NULL ends a list of interests */
};

struct change_handlers {
    /* All that was said before is void, and everything will be put again. */
    void (*reset)(void *context);
    /* An object is new, or may have changed. */
    void (*put)(void *context, enum object_kind kind, const struct object_status *object);
    /* An object is no more, such as a job past keep_completed. It may never have been put. */
    void (*drop)(void *context, enum object_kind kind, const char *name);
};

enum changes_state {
    CHANGES_AWAY,    /* the server has not been reached, or no longer */
    CHANGES_LISTING, /* the handlers have had only some of the objects */
    CHANGES_CURRENT,
};

struct changes;

/* With a `job_id`, no job but that one is followed, or the array that it is a task of. The client,
 * the interests and the handlers must outlast the result. */
struct changes *changes_new(const struct client *client, const struct interest *interests,
                            const char *job_id, const struct change_handlers *handlers,
                            void *context);
void changes_free(struct changes *changes);

/* Takes the next step, if one is due: a few requests at most, and none that waits for a change. An
 * outage is no failure. After a refusal it may be called again, and then starts afresh. */
bool changes_advance(struct changes *changes, GError **error);
enum changes_state changes_state(const struct changes *changes);
/* What the last outage or refusal was, while the state is CHANGES_AWAY; else NULL. */
const GError *changes_trouble(const struct changes *changes);

/* Sleeps until a step is due, a signal comes, `limit_ms` are over or `other` can be read, and says
 * whether it can. Either may be -1. */
bool changes_wait(const struct changes *changes, int other, int limit_ms);

typedef struct changes Changes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)
