/* The unfinished jobs as Maui sees them: active, idle or blocked. */
#pragma once

#include "clients/policy/cells.h"
#include "clients/policy/objects.h"

/* What the functions here read of a job. */
#define WORKLOAD_ATTRIBUTES                                                                        \
    "job_state,euser,egroup,queue,qtime,start_time,cpu_count,Resource_List.walltime,"              \
    "Resource_List.qos,Walltime.Remaining,gang_share,array_state_count,eligibility,"               \
    "start_priority,priority_tier,resume_by"

enum section {
    SECTION_ACTIVE,  /* the one that has the least time left first */
    SECTION_IDLE,    /* in the order in which the scheduler tries them */
    SECTION_BLOCKED, /* in the order of their ids */
    SECTION_COUNT
};

/* A job; or all the tasks of an array that wait in the same way, named as in 12[](500). */
struct row {
    struct object_status *job;
    char *name;
    const char *state;
    int64_t count;
};

struct workload {
    GPtrArray *sections[SECTION_COUNT]; /* of struct row */
};

/* `users` is a comma-separated list, or NULL for all. `wanted` starts with WORKLOAD_ATTRIBUTES. */
bool workload_fetch(struct workload *workload, struct client *client, const char *users,
                    const char *wanted, GError **error);
/* With each task of an array. */
int64_t workload_count(const struct workload *workload, enum section section);
void workload_clear(struct workload *workload);

bool job_is_active(const struct object_status *job);
/* Running, Idle, Hold, Deferred and so on. */
const char *job_maui_state(const struct object_status *job);
/* Each is ENDLESS for a job that has no walltime. */
int64_t job_walltime(const struct object_status *job);
int64_t job_time_left(const struct object_status *job);
/* From an active job's start until it reaches its walltime, if it keeps its present share of the
 * time; or from a waiting job's reserved_start. The start is 0 if it has neither. */
struct period job_period(const struct object_status *job, int64_t now);
/* The number of an array's tasks under a heading of array_state_count, such as "Held:". */
int64_t job_tasks(const struct object_status *array, const char *heading);
/* The same from the text of such counts, which a queue and the server have too. */
int64_t state_count(const char *counts, const char *heading);
/* The CPUs on each node of exec_host's n1/0-1+n2/0, or of n1:ppn=2+n2:ppn=1. */
struct attrs hosts_parse(const char *hosts);

typedef struct workload Workload;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workload, workload_clear)
