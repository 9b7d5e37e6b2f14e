/* Grid Engine's -l and -q, in the server's terms. */
#pragma once

#include "clients/user/qsub/sge_options.h"

/* Takes the list of one -l. A name that is neither system's is left for the server to judge, since
 * it may be the site's own. */
bool sge_resources_read(struct sge_job *job, const char *list, GError **error);
/* After the last option. Returns the name of the queue, or "" for the default one. */
char *sge_resources_settle(struct sge_job *job);
