/* Job arrays.
 *
 * An array is a record of its own, which never runs, and its members. A member is a task, or a
 * bundle: one record that stands for any number of tasks that are alike. Members are jobs like any
 * other, and go through the same states. An array starts as one bundle, and a task or a range is
 * split off when it is to start or to be treated differently. So nothing costs more for a million
 * tasks than for ten, but running them and listing each. */
#pragma once

#include "server/jobs/jobs.h"

/* Checks a job_array_request, and gives its indices. */
GArray *array_parse_request(const struct config *config, const char *request, GError **error);
/* Makes a new array's one bundle. */
void array_populate(struct jobs *jobs, struct job *array, GArray *indices);
/* Counts a member's first start or its end in its array, and ends that with its last task. */
void array_note_start(struct jobs *jobs, const struct job *task);
void array_note_end(struct jobs *jobs, const struct job *member, const char *comment);
/* Moves those of a completed array to the history. */
void array_forget_members(struct jobs *jobs, const struct job *array);

/* The task with a record of its own. `job` holds the key; one that is no bundle, or has completed,
 * is returned as it is. Else it may be freed. */
struct job *array_single_out(struct jobs *jobs, struct job *job, struct job_key key);
/* The members that have not completed. With `indices`, they hold only those of them. */
GPtrArray *array_members(struct jobs *jobs, const struct job *array, const GArray *indices,
                         GError **error);
/* How many tasks with records of their own are in the same state as a waiting bundle. */
int64_t array_tasks_like(const struct jobs *jobs, const struct job *bundle);

/* Takes the array to the queue that a bundle of it has gone to, or out of a routing queue with a
 * task. */
void array_follow(struct jobs *jobs, const struct job *member);
/* Gives the array's own record attributes that it has had before, and takes them over. */
void array_restore(struct jobs *jobs, struct job *array, struct attrs *attributes);

/* The limit is the most tasks that may run at once. */
bool array_may_have_limit(const struct jobs *jobs, const struct job *array, int64_t limit,
                          GError **error);
void array_set_limit(struct jobs *jobs, struct job *array, int64_t limit);
/* The most of its tasks that may run at once, or 0 for any number. */
int64_t array_limit(const struct jobs *jobs, const struct job *array);
/* The limit that keeps a queued member waiting, or 0. */
int64_t array_limit_reached(const struct jobs *jobs, const struct job *member);

/* The letter for an array that has not completed. */
const char *array_state(const struct job *array);
char *array_state_count(const struct tally *tasks, const struct attrs *notes);
/* A waiting bundle, whose holds and reason for waiting are shown as the array's; or NULL. */
const struct job *array_spokesman(const struct jobs *jobs, const struct job *array);

/* Makes an array's attributes those of one task. With `only`, those that it names alone. */
void task_specialise(struct attrs *attributes, int64_t index, const struct attrs *only);
