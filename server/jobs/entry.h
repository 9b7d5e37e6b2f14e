/* Entering a queue: by submission, by routing or by qmove. */
#pragma once

#include "server/jobs/wishes.h"

/* A job as it would be in a queue. */
struct entrant {
    struct attrs attributes;
    struct attrs notes;
    int64_t count; /* of tasks */
    bool is_new;
};

enum entry_manner {
    ENTRY_DIRECT,
    ENTRY_ROUTED,
    ENTRY_FORCED, /* by a manager, whom the queue's rules do not bind */
};

/* The queue of that name, or for "" the default one. */
const struct queue *entry_choose_queue(const struct config *config, const char *name,
                                       GError **error);
bool queue_is_routing(const struct queue *queue);
struct entrant entrant_copy(const struct entrant *entrant);
struct entrant entrant_of(const struct job *job);
/* If the queue takes it, gives it that queue's defaults in place of the last one's. Else it is left
 * half changed. */
bool entrant_enter(struct jobs *jobs, struct entrant *entrant, const struct queue *queue,
                   const struct asker *asker, enum entry_manner manner, GError **error);
/* Whether a refusal may not hold for long: the queue is full or closed. */
bool refusal_is_passing(const GError *error);
/* Makes a job the entrant, whose lists it takes over. */
void job_move(struct jobs *jobs, struct job *job, struct entrant *entrant);
/* The user has now named these resources, so that they are no longer their queue's. */
void entry_forget_defaults(struct attrs *notes, const struct attrs *given);

void entrant_move(struct entrant *to, struct entrant *from);
void entrant_clear(struct entrant *entrant);
typedef struct entrant Entrant;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entrant, entrant_clear)
