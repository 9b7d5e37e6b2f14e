/* -hold_jid and -hold_jid_ad. */
#pragma once

#include "clients/user/qsub/sge_options.h"
#include "lib/client/client.h"

/* Sets the job's dependencies. Names and patterns stand for those of the user's own jobs that there
 * are now. What stands for no job holds nothing, and gets a warning. */
bool sge_holds_resolve(struct client *client, struct sge_job *job, GError **error);
