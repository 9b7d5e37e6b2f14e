/* The attributes that a user gives a job, when submitting it or later. */
#pragma once

#include "server/config/access.h"
#include "server/jobs/jobs.h"

/* Who is making a request about a job. */
struct asker {
    const struct caller *caller;
    enum role role;
    GPtrArray *warnings;
    const struct attribute_table *site_resources; /* that may be asked for too, or NULL */
    bool has_external_scheduler;
};

/* Checks each given attribute, and sets it in `attributes`. `job` is NULL for a new one. */
bool wishes_apply(const struct asker *asker, const struct job *job, const struct attrs *given,
                  struct attrs *attributes, GError **error);
/* Whether the attributes make sense together. It adds what follows from them. */
bool wishes_agree(struct attrs *attributes, GError **error);
/* Gives the output paths their host, and their file name where they name a folder. */
void wishes_complete_paths(struct attrs *attributes, const char *id);
/* Whether the role may set or release each of the holds. */
bool wishes_may_touch_holds(enum role role, const char *holds, GError **error);
