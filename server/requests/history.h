/* Listings of the jobs that are past keep_completed. */
#pragma once

#include "server/requests/page.h"
#include "server/requests/query.h"

/* Takes over the query. */
bool status_of_history(struct call *call, struct query *query, GError **error);
