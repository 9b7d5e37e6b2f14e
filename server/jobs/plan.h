/* The scheduler's plan: a stay for each running job, and one for each waiting job that has a
 * reservation, which is called its claim here. Only the first are stored, as their jobs. */
#pragma once

#include "server/jobs/jobs.h"

/* Call them as a job enters a state on nodes, or its turns change; and as its run is over. */
void plan_follow(struct jobs *jobs, struct job *job);
void plan_forget(struct jobs *jobs, struct job *job);
/* Tenants mostly run faster than was allowed for, and move down. */
void plan_follow_tenants(struct jobs *jobs);

/* How long it has run, not counting the time suspended or outside its turns. */
int64_t job_seconds_run(const struct jobs *jobs, const struct job *job);
/* The longest that so much running can take a time-shared job. */
int64_t plan_stretched_s(const struct config *config, int64_t seconds);

/* Gives a queued job a claim, which is taken over, in place of any that it has. */
void plan_set_claim(struct jobs *jobs, struct job *job, struct stay *claim, bool is_held_up);
/* These have the blocked jobs tried again, but for the last. */
void plan_drop_claim(struct jobs *jobs, struct job *job);
void plan_drop_claims_after(struct jobs *jobs, const struct job *job);
void plan_drop_claims(struct jobs *jobs);
void plan_redeem_claim(struct jobs *jobs, struct job *job);

/* Call it when the waitlist has been put in another order. */
void plan_sort_claims(struct jobs *jobs);
bool plan_has_claim_after(const struct jobs *jobs, const struct job *job);
/* The first job with a claim, if it comes before this one. Those that are held up do not count. */
const struct job *plan_claimant_before(const struct jobs *jobs, const struct job *job);
/* A claim need not begin at an event, so this has the next one wake the scheduler. */
void plan_set_alarm(struct jobs *jobs);

static inline struct job *plan_claimant(const struct jobs *jobs, guint index)
{
    return jobs->plan.claimants->pdata[index];
}

/* A claim behind a job that has no walltime begins at no time that could be named. */
static inline bool plan_knows_time(const struct jobs *jobs, int64_t time)
{
    return time < world_seconds(jobs->world) + UNKNOWN_LENGTH_S / 2;
}

/* A claim that is carried to another core. Its `legs` are the caller's to free. */
struct claim_copy {
    struct job_key job;
    int64_t start;
    int64_t end;
    enum layer layer;
    bool is_held_up;
    GArray *legs;
};

struct claim_copy plan_copy_claim(const struct job *job);
/* Passes over one whose job is not queued there. */
void plan_adopt_claim(struct jobs *jobs, const struct claim_copy *copy);

/* Adds reserved_start, reserved_hosts and resume_by. */
void plan_describe(const struct jobs *jobs, const struct job *job, struct attrs *derived);
