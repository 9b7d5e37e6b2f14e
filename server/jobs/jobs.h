/* The jobs that the server holds, and their records in the store. */
#pragma once

#include "lib/model/indices.h"
#include "lib/model/job_id.h"
#include "server/config/config.h"
#include "server/jobs/census.h"
#include "server/jobs/outcomes.h"
#include "server/jobs/principals.h"
#include "server/jobs/reservations.h"
#include "server/sched/profile.h"
#include "server/sched/waitlist.h"

/* What a running job's nodes have reported, all together. See reports.h. */
struct run {
    guint sisters_ready;
    guint sisters_ended;
    struct usage sisters_used;
    struct attrs result;        /* the first node's */
    struct attrs sister_result; /* of the first sister that ended by itself */
    double charged_cpus;        /* to its principals, for fair share */
    /* As it would be if it waited. It holds for that moment and configuration. */
    struct standing standing;
    int64_t standing_ms;
    uint64_t standing_epoch;

    /* If it has a lease. See leases.h. */
    struct job_key job;
    struct alarm lease;

    /* If it is time-shared. See gang.h. */
    struct tenant *tenant;
    int64_t asked_ms; /* when its keepers were asked, while a change is under way */
    guint unanswered;
    struct alarm patience;
};

/* A completed job keeps only its notes in memory. Its attributes are read from the store. */
struct job {
    struct job_key key;
    struct job_key place; /* in the order of listings: the same, with its rank for its number */
    enum job_state state;
    uint32_t stored_size;
    const struct party *party;
    struct attrs attributes;
    struct attrs notes;
    GPtrArray *shares;   /* while it runs; its script is on the first one's node */
    struct run *run;     /* then too */
    int64_t weight;      /* the jobs that it counts for: a bundle's tasks, 0 for an array, else 1 */
    struct need *need;   /* of each of those, while it waits */
    GArray *indices;     /* a bundle's; see arrays.h */
    struct tally *tasks; /* an array's unfinished ones */
    GArray *parents;     /* the keys of the jobs that it waits for; see depends.h */
    struct stay *stay;   /* while it runs, or has a claim; see plan.h */
    struct pe_use *pe_use;     /* until it completes, if it has a parallel environment */
    uint32_t stored_in;        /* the batch that has its last change */
    bool is_held_up;           /* its claim waits for a reservation */
    struct consumer *consumer; /* while it is queued or runs in a resource plan; see sharing.h */
    struct kind *kind;         /* while it is queued in one */
    struct waitlist *list;     /* that its waiter is in */
    struct waiter waiter;
    struct alarm
        alarm; /* the end of its wait, of patience with its sisters, or of keep_completed */
};

/* The parts of keys from here up are bundles'. */
#define FIRST_BUNDLE (UINT64_C(1) << 32)

/* See also outcomes.h. The keys of its blobs. */
#define NOTE_SCRIPT "script"
#define NOTE_ENVIRONMENT "environment"
#define NOTE_ENVIRONMENT_SIZE "environment_size"
/* The store's incarnation when its current run started. */
#define NOTE_INCARNATION "incarnation"
/* Its current run's lease, in milliseconds. */
#define NOTE_LEASE "lease"
/* Who last put a hold on it; and whether its system hold is only for its dependencies. */
#define NOTE_HELD_BY "held_by"
#define NOTE_HELD_TO_DEPEND "held_to_depend"
/* Its 'o' hold is the batch hold of require_pe. */
#define NOTE_HELD_FOR_PE "held_for_pe"
/* Its place in the order and the time that it counts as queued from, if qorder has changed them. */
#define NOTE_RANK "rank"
#define NOTE_RANK_TIME "rank_time"
/* The resources that it has from its queue or the server. */
#define NOTE_DEFAULTED "defaulted"
/* Its owner's groups, parted by colons, if it has had to wait in a routing queue. */
#define NOTE_GROUPS "groups"
/* The attribute `events`. */
#define NOTE_EVENTS "events"
/* A bundle's indices; and how many bundles an array has had. */
#define NOTE_INDICES "indices"
#define NOTE_BUNDLES "bundles"
/* Why its run is to be stopped, how long it has to clean up, and whether it then runs again. */
#define NOTE_STOP_REASON "stop_reason"
#define NOTE_STOP_DELAY "stop_delay"
#define NOTE_STOP_KIND "stop_kind"
#define NOTE_STOP_STATUS "stop_status"
/* When it was suspended, while it is; and for how many seconds before that. */
#define NOTE_SUSPENDED_AT "suspended_at"
#define NOTE_SUSPENDED_FOR "suspended_for"
/* While it is suspended for another job: that one, and when it should end. One that is suspended
 * under an external scheduler has only the second, which is FOR_EVER. */
#define NOTE_PREEMPTED_BY "preempted_by"
#define NOTE_PREEMPTED_UNTIL "preempted_until"
/* Why its last run came to nothing, how many starts have failed in a row, and when to try again. */
#define NOTE_SETBACK "setback"
#define NOTE_FAILED_STARTS "failed_starts"
#define NOTE_RETRY_AT "retry_at"
/* The nodes that it is to keep off, and how many failed prologues it has held against nodes. */
#define NOTE_AVOID "avoid"
#define NOTE_BLAMES "blames"
/* While it is time-shared: its row, its turns, and for how many microseconds those have let it run
 * until when. */
#define NOTE_GANG_ROW "gang_row"
#define NOTE_TURNS "turns"
#define NOTE_TIME_RUN "time_run"
#define NOTE_TIME_RUN_AT "time_run_at"

/* See plan.h. */
struct plan {
    struct profile profile;
    GPtrArray *claimants; /* in the order of the waitlist */
    guint held_up_count;
    GHashTable *with_qos; /* sets of running jobs */
    GHashTable *preempted;
    struct alarm alarm;
    struct alarm resumption; /* of a pass that has paused */
    bool has_paused;
    bool met_soft_limit; /* in that pass */
};

/* See external.h. */
struct external {
    enum summons_cause news; /* that it has yet to be told */
    bool is_on;
    uint64_t seen_config_epoch;
    uint64_t seen_node_roster;
    struct alarm timer;
};

struct jobs {
    struct world *world;
    struct config *config;
    struct nodes *nodes;
    GTree *in_order;       /* by place */
    GHashTable *directory; /* those that are no part of an array */
    GHashTable *ranks;     /* by number, where they differ */
    struct census census;
    struct principals principals;
    struct reservations reservations;
    struct plan plan;
    struct external external;
    GPtrArray *resource_plans;
    GHashTable *twins; /* while they are being loaded; see loading.c */
    GHashTable *needs;
    uint64_t needs_epoch; /* of the configuration that they were parsed under */
    struct waitlist *waitlist;
    int64_t effort;    /* of the scheduler in this turn of the loop; see schedule.h */
    int64_t ranked_ms; /* see ranking.h */
    guint ranked_cohorts;
    bool order_is_obsolete;
    struct waitlist *unrouted; /* see routing.h */
    uint64_t routed_config_epoch;
    GHashTable *dependents;    /* a set of jobs, by the key of the one that they wait for */
    GHashTable *to_reconsider; /* see depends.h */
    GHashTable *being_looked_up;
    struct submit_tokens *submit_tokens;
    GHashTable *pe_uses;        /* see pe_use.h */
    bool closing;               /* the server is to stop, and starts nothing more */
    uint64_t seen_config_epoch; /* by the last scheduling pass */
    uint64_t seen_node_gains;
    uint64_t seen_node_roster;
    GArray *rehearsed;      /* in a rehearsal, the keys of the jobs that have been given orders */
    int64_t gang_slice_us;  /* of the last plans */
    struct alarm gang_lull; /* until which no more are made */
    /* Called as a job enters a state, or is loaded. A completed one still has its attributes. */
    void (*on_state)(void *context, const struct job *job);
    void *context;
};

void jobs_init(struct jobs *jobs, struct world *world, struct config *config, struct nodes *nodes);
void jobs_clear(struct jobs *jobs);

/* Makes a job that is in no state yet, and takes over its attributes and notes. */
struct job *jobs_add(struct jobs *jobs, struct job_key key, struct attrs *attributes,
                     struct attrs *notes);
/* The same for one that is no array or part of one, and has no rank but its number. */
struct job *jobs_add_plain(struct jobs *jobs, struct job_key key, const struct party *party,
                           struct record *stored);
/* Like jobs_add(), for one with another's script and environment. */
struct job *jobs_add_copy(struct jobs *jobs, struct job_key key, struct attrs *attributes,
                          struct attrs *notes);
/* Drop a job from memory. The first moves its record to the history, and the second deletes it. */
void jobs_archive(struct jobs *jobs, struct job *job);
void jobs_erase(struct jobs *jobs, struct job *job);
void job_store(struct jobs *jobs, struct job *job);
/* Tells the change stream of a job, or of its array. Storing it does that too. */
void job_announce(const struct jobs *jobs, const struct job *job);
/* Each list has all the records with one number, in order. They are still to be stored. */
void jobs_swap_places(struct jobs *jobs, const GPtrArray *family, const GPtrArray *other);
/* Adds to its `events`, of which the latest are kept. It is still to be stored. */
void job_note_event(const struct jobs *jobs, struct job *job, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

struct job *jobs_by_key(const struct jobs *jobs, struct job_key key);
/* The same, or the bundle that has the task. */
struct job *jobs_holding(const struct jobs *jobs, struct job_key key);
/* The same by any form of an id. `key`, which may be NULL, gets what that names. */
struct job *jobs_find(const struct jobs *jobs, const char *id, struct job_key *key, GError **error);
/* The first record with the key's number and that part or a later one. */
struct job *jobs_next_of(const struct jobs *jobs, struct job_key key);

/* Visits the records with a number, from a part on. The loop's body must free none. */
#define EACH_PART(each, jobs, of_number, from)                                                     \
    for (struct job * (each) = jobs_next_of(jobs, (struct job_key){of_number, from}); each;        \
         (each) = jobs_next_of(jobs, (struct job_key){of_number, (each)->key.part + 1}))

const struct party *jobs_party_of(struct jobs *jobs, const struct attrs *attributes);
/* A new reference; NULL if the attributes cannot be parsed. */
struct need *jobs_need(struct jobs *jobs, const struct attrs *attributes);
/* A bundle has its array's. */
char *job_id(const struct jobs *jobs, const struct job *job);
/* NULL only for a completed job whose queue has been deleted. */
const struct queue *job_queue(const struct jobs *jobs, const struct job *job);

/* What a job with these attributes asks for, with the site's own metrics. */
static inline struct request *jobs_request(const struct jobs *jobs, const struct attrs *attributes,
                                           GError **error)
{
    return request_at_site(config_metrics(jobs->config), attributes, error);
}

static inline bool job_is_array(const struct job *job)
{
    return job->tasks != NULL;
}

static inline bool job_is_bundle(const struct job *job)
{
    return job->key.part >= FIRST_BUNDLE;
}

/* A member's array, which is the last of them to be forgotten. */
static inline struct job *job_array(const struct jobs *jobs, const struct job *member)
{
    return jobs_by_key(jobs, (struct job_key){member->key.number});
}

static inline struct job *job_of_waiter(struct waiter *waiter)
{
    return G_STRUCT_MEMBER_P(waiter, -G_STRUCT_OFFSET(struct job, waiter));
}

static inline bool job_is_pending(const struct job *job)
{
    return job->state == JOB_QUEUED || job->state == JOB_HELD || job->state == JOB_WAITING;
}

static inline bool state_is_on_nodes(enum job_state state)
{
    return state == JOB_RUNNING || state == JOB_SUSPENDED || state == JOB_EXITING;
}

static inline bool job_is_running(const struct job *job)
{
    return state_is_on_nodes(job->state);
}

static inline struct share *job_share(const struct job *job, guint index)
{
    return job->shares->pdata[index];
}

/* Makes what a job has only while it runs; and frees that, without telling its nodes. */
void job_prepare_run(struct job *job);
void job_clear_run(struct job *job);

static inline uint64_t job_incarnation(const struct job *job)
{
    return (uint64_t)attrs_get_number(&job->notes, NOTE_INCARNATION, 0);
}

static inline bool job_is_rerunnable(const struct job *job)
{
    return g_strcmp0(attrs_get(&job->attributes, "Rerunable"), "False") != 0;
}
