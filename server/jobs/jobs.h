/* The jobs that the server holds, and their records in the store. */
#pragma once

#include "server/config/config.h"
#include "server/jobs/census.h"
#include "server/nodes/nodes.h"
#include "server/sched/waitlist.h"

/* What a running job's nodes have reported, all together. See reports.h. */
struct run {
    guint sisters_ready;
    guint sisters_ended;
    struct usage sisters_used;
    struct attrs result;        /* the first node's */
    struct attrs sister_result; /* of the first sister that ended by itself */

    /* If it is time-shared. See gang.h. */
    struct tenant *tenant;
    int64_t asked_ms; /* when its keepers were asked, while a change is under way */
    guint unanswered;
    struct alarm patience;
};

/* A completed job keeps only its notes in memory. Its attributes are read from the store. */
struct job {
    uint64_t number;
    enum job_state state;
    uint32_t stored_size;
    const struct party *party;
    struct attrs attributes;
    struct attrs notes;
    GPtrArray *shares; /* while it runs; its script is on the first one's node */
    struct run *run;   /* then too */
    struct waiter waiter;
    struct alarm
        alarm; /* the end of its wait, of patience with its sisters, or of keep_completed */
};

/* The keys of its blobs. */
#define NOTE_SCRIPT "script"
#define NOTE_ENVIRONMENT "environment"
#define NOTE_ENVIRONMENT_SIZE "environment_size"
/* The store's incarnation when its current run started. */
#define NOTE_INCARNATION "incarnation"
/* Who last put a hold on it. */
#define NOTE_HELD_BY "held_by"
/* Why its run is to be stopped, how long it has to clean up, and whether it then runs again. */
#define NOTE_STOP_REASON "stop_reason"
#define NOTE_STOP_DELAY "stop_delay"
#define NOTE_STOP_KIND "stop_kind"
#define NOTE_STOP_STATUS "stop_status"
/* When it was suspended, while it is; and for how many seconds before that. */
#define NOTE_SUSPENDED_AT "suspended_at"
#define NOTE_SUSPENDED_FOR "suspended_for"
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

enum job_kind {
    KIND_ORDINARY,
    KIND_TIME_SHARED,
    KIND_COUNT
};

/* See precedence.h. */
struct precedence {
    bool claimed;
    uint64_t job;
};

struct jobs {
    struct world *world;
    struct config *config;
    struct nodes *nodes;
    GTree *by_number;
    struct census census;
    struct waitlist *waitlist;
    uint64_t seen_config_epoch; /* by the last scheduling pass */
    uint64_t seen_node_gains;
    struct precedence precedence[KIND_COUNT];
    int64_t gang_slice_us;  /* of the last plans */
    struct alarm gang_lull; /* until which no more are made */
    /* Called as a job enters a state, or is loaded. A completed one still has its attributes. */
    void (*on_state)(void *context, const struct job *job);
    void *context;
};

void jobs_init(struct jobs *jobs, struct world *world, struct config *config, struct nodes *nodes);
void jobs_clear(struct jobs *jobs);

/* Makes a job that is in no state yet, and takes over its attributes and notes. */
struct job *jobs_add(struct jobs *jobs, uint64_t number, struct attrs *attributes,
                     struct attrs *notes);
/* Drops a job from memory, and moves its record to the history. */
void jobs_archive(struct jobs *jobs, struct job *job);
void job_store(struct jobs *jobs, struct job *job);

struct job *jobs_by_number(const struct jobs *jobs, uint64_t number);
/* Finds a job by any form of its id. */
struct job *jobs_find(const struct jobs *jobs, const char *id, GError **error);
char *job_id(const struct jobs *jobs, const struct job *job);
/* NULL only for a completed job whose queue has been deleted. */
const struct queue *job_queue(const struct jobs *jobs, const struct job *job);

static inline bool job_is_running(const struct job *job)
{
    return job->state == JOB_RUNNING || job->state == JOB_SUSPENDED || job->state == JOB_EXITING;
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
