/* Resource plans: the jobs of a plan's queues start in the order of their consumers' needs.
 *
 * They wait in their consumers' own lists. Only the plan's head is in the scheduler's, where it
 * competes with other queues' jobs and may get a claim. The head is the first job of the neediest
 * consumer that no limit stops and that the nodes could hold. While it has a claim, no other job of
 * the plan starts on a node that it could use, unless that job will have ended before. */
#pragma once

#include "server/jobs/jobs.h"
#include "server/sched/consumers.h"

/* A request that queued jobs of a plan have. A thousand consumers ask for a few kinds of slot, so
 * the search for backfill looks at these first, and mostly need not look at any consumer. */
struct kind {
    char *key;
    struct request *request;
    int64_t jobs;
    int64_t shortest_s; /* none of them is shorter */
    int64_t room_s;     /* none that is as long can start, by the last look */
};

struct resource_plan {
    char *name;
    struct consumers consumers;
    GHashTable *kinds; /* by key */
    bool spreads;
    struct job *head;
    bool has_news; /* its head may have to change */

    /* As the last search for backfill found them. */
    bool head_lacks_nodes; /* and not only what the cluster has */
    int64_t claim_start;
    /* As its tree was made. */
    uint64_t config_epoch;
    uint64_t node_roster;
};

GPtrArray *resource_plans_new(void);
/* It is made if need be, lasts as long as the server, and follows its settings and its nodes. */
struct resource_plan *resource_plan_named(struct jobs *jobs, const char *name);
/* Adds dominant_share. */
void resource_plan_describe(const struct resource_plan *plan, struct attrs *derived);

/* The job's account, else its user, in its queue's plan; NULL if that has none. */
struct consumer *sharing_consumer_for(struct jobs *jobs, const struct job *job);
/* Call it as a job with a consumer has been queued, or with a sign of -1 ceases to be. */
void sharing_count_kind(struct job *job, int sign);
/* Call it when a job with a consumer has joined a waitlist, or has left one. */
void sharing_note_waiters(struct job *job);
/* Call it as a run's stay begins, or with a sign of -1 ends. */
void sharing_charge(struct jobs *jobs, struct job *job, int sign);
/* Appraises the consumers' cohorts anew, and returns their number. */
guint sharing_reorder(struct jobs *jobs);

/* The limit or the ratio that stops the job, as a phrase; or NULL. */
char *sharing_obstacle(const struct job *job, const struct request *request);
/* The same for a job that enters the queue, were nothing running. */
char *sharing_cap_exceeded(struct jobs *jobs, const struct queue *queue, const struct attrs *job,
                           const struct request *request);
/* The head, if a job that would run until then must leave it the nodes that it could use. */
const struct job *sharing_rival(const struct job *job, int64_t end);

static inline struct resource_plan *resource_plan_of(const struct job *job)
{
    return job->consumer ? job->consumer->tree->owner : NULL;
}
