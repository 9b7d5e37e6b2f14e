/* What has become of a job, or of an array's tasks. It is in the notes, and so is known of a
 * completed job too, in memory or in the history. */
#pragma once

#include "lib/model/attrs.h"

/* Of an array: how many tasks it has, and how many have started, ended and succeeded. A job is an
 * array of one, but has no NOTE_TASKS. */
#define NOTE_TASKS "tasks"
#define NOTE_TASKS_STARTED "started"
#define NOTE_TASKS_ENDED "ended"
#define NOTE_TASKS_SUCCEEDED "succeeded"

struct outcome_count {
    int64_t all;
    int64_t started;
    int64_t ended;
    int64_t succeeded;
};

static inline struct outcome_count job_outcomes(const struct attrs *notes)
{
    return (struct outcome_count){attrs_get_number(notes, NOTE_TASKS, 1),
                                  attrs_get_number(notes, NOTE_TASKS_STARTED, 0),
                                  attrs_get_number(notes, NOTE_TASKS_ENDED, 0),
                                  attrs_get_number(notes, NOTE_TASKS_SUCCEEDED, 0)};
}
