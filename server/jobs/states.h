/* The job state machine. Every change of state is a row of one table, taken by job_transition().
 *
 * A job's place in the census, the waitlist, the alarms and its nodes follows from its state:
 * leaving a state undoes what entering it did. Loading a job enters its stored state the same way,
 * so a restarted server holds what the old one held. */
#pragma once

#include "server/jobs/jobs.h"

enum job_event {
    EVENT_SUBMIT,
    EVENT_OPEN_ARRAY,
    EVENT_CLOSE_ARRAY, /* its last task has completed */
    EVENT_SPLIT_OFF,   /* it is a new member of an array */
    EVENT_DISSOLVE,    /* frees a bundle whose last task has been split off */
    EVENT_MOVE,        /* its queue has changed */
    EVENT_CHANGE,      /* its attributes or the time have changed */
    EVENT_START,       /* it has been given its shares */
    EVENT_SUSPEND,
    EVENT_RESUME,
    EVENT_EXIT, /* its script has ended */
    EVENT_END,  /* its run is over, and its output delivered */
    EVENT_REQUEUE,
    EVENT_CANCEL, /* it is deleted before it has started */
    EVENT_FORGET, /* frees the job */
};

/* Whether the job's state allows the event. `verb` is for the refusal: "started". */
bool job_allows(const struct job *job, enum job_event event, const char *verb, GError **error);
/* Takes an event that the job's state allows, and stores the job. */
void job_transition(struct jobs *jobs, struct job *job, enum job_event event);

/* The time before which the job may not start. */
int64_t job_not_before(const struct job *job);
/* TORQUE's letter and substate for the job's state. */
const char *job_state_letter(const struct job *job);
int job_substate(const struct job *job);

/* For loading. */

/* JOB_STATE_COUNT if there is none. */
enum job_state job_state_named(const char *letter);
/* Does all that follows from the state that it has been given. */
void job_reenter_state(struct jobs *jobs, struct job *job);
/* Whether that was no more than to count it, and put it in the scheduler's list. */
bool job_only_queues(const struct jobs *jobs, const struct job *job);
/* The same in short, for a job that is known to be like such a one. */
void job_queue_beside(struct jobs *jobs, struct job *job, const struct job *twin);
/* Moves a queued job between its consumer's list and the scheduler's. */
void job_change_waitlist(struct jobs *jobs, struct job *job, struct waitlist *list);
