/* Preemption. A job of a preemptor QOS displaces as few as will do of the running jobs that have a
 * preemptee QOS and a lower priority, the lowest and the youngest first.
 *
 * One that is suspended keeps its memory and GPUs, and lends its CPUs only to preemptors with a
 * higher priority. It goes on when they are free again. Time-shared jobs neither preempt nor are
 * preempted. */
#pragma once

#include "server/jobs/placement.h"

enum room_made {
    ROOM_NONE,
    ROOM_SOON, /* jobs that are requeued take a moment to go */
    ROOM_NOW
};

bool job_is_preemptor(const struct job *job);
/* Makes room for a job that cannot start, if it is a preemptor and that is possible. */
enum room_made preemption_make_room(const struct wish *plain, struct placement *placement);
/* Lets the preempted jobs go on that can, and plans for when the others will. */
void preemption_resume(struct jobs *jobs);
/* A job that runs on CPUs which this one has lent, or NULL. */
const struct job *preemption_borrower(struct jobs *jobs, const struct job *job);
