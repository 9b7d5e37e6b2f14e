/* A job's private $TMPDIR on one node. */
#pragma once

#include "mom/job/job.h"

/* Sets the job's `tmpdir` and `owns_tmpdir`. */
bool tmpdir_make(struct job *job, GError **error);
/* Removes it if it is empty or not ours. False if it has to be emptied first. */
bool tmpdir_remove(const struct job *job);
