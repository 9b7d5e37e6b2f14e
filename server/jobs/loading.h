/* Making jobs from their records, at the server's start. */
#pragma once

#include "server/jobs/jobs.h"

/* Takes over the record's lists. Records come in the order of their keys. */
bool jobs_load(struct jobs *jobs, struct job_key key, struct record *stored, GError **error);
/* Frees what only loading needs. jobs_settle() sees to it too, but a long queue makes it slow. */
void jobs_end_loading(struct jobs *jobs);
