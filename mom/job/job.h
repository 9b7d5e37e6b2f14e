/* The job that a keeper looks after: what its order says, and what is made for it. */
#pragma once

#include <sys/resource.h>

#include "lib/base/account.h"
#include "lib/model/layout.h"
#include "mom/confine/cell.h"
#include "mom/spool/spool.h"

struct job {
    const char *path; /* of the run's folder */
    int folder;
    struct spooled_run spooled;
    struct layout *layout;
    unsigned index; /* this node's, among the job's */
    struct cell cell;
    struct rlimit file_limit; /* for its processes; the keeper's own is higher */
    /* From job_set_user(). */
    struct account *user;
    gid_t group;
    GArray *groups;
    char *shell;
    /* Made as it starts. */
    char *cookie;
    char *tmpdir;
    bool owns_tmpdir;
    struct attrs variables; /* those that the batch system sets */
};

static inline const char *job_id(const struct job *job)
{
    return job->spooled.order.run.job_id;
}

/* The first node runs the script. Any others are its sisters. */
static inline bool job_is_first(const struct job *job)
{
    return job->index == 0;
}

static inline bool job_has_sisters(const struct job *job)
{
    return job->layout->node_count > 1;
}

static inline const char *job_node(const struct job *job)
{
    return job->layout->names[job->index];
}

/* Reads the order in a run's folder. */
bool job_load(struct job *job, const char *path, GError **error);
void job_clear(struct job *job);

/* An attribute of the job, else its default, else NULL. */
const char *job_attribute(const struct job *job, const char *name);
/* A resource that the job asked for, as a number; or 0. */
int64_t job_resource(const struct job *job, const char *name);
/* The same, but 0 also if the site has turned that limit off. */
int64_t job_limit(const struct job *job, const char *name);
/* The memory that it may use on this node; or 0. */
int64_t job_memory_limit(const struct job *job);
bool job_is_interactive(const struct job *job);
bool job_is_time_shared(const struct job *job);
bool job_is_rerunnable(const struct job *job);
const char *job_variable(const struct job *job, const char *name);
const char *job_setting(const struct job *job, const char *name);
bool job_setting_is_on(const struct job *job, const char *name, bool fallback);
/* The job's own umask, or the fallback. */
mode_t job_umask(const struct job *job, mode_t fallback);
mode_t job_output_umask(const struct job *job);
/* Makes the cell, with what the job has been given of this node. */
bool job_confine(struct job *job, GError **error);

/* It takes the user and the groups, which may be NULL without root. */
void job_set_user(struct job *job, struct account *user, GArray *groups, gid_t group);

/* The members of an attribute, as in nodes=2,walltime=00:10:00. */
char *job_list_members(const struct attrs *attributes, const char *name);
