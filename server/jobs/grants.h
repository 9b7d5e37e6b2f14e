/* Which QOS levels and accounts a job may have. */
#pragma once

#include "server/config/config.h"

/* Gives one that names no QOS the qos_default of its user, group, account or queue: the first. */
void grants_add_default(const struct config *config, const struct queue *queue, struct attrs *job);
bool grants_check(const struct config *config, const struct queue *queue, const struct attrs *job,
                  GPtrArray *warnings, GError **error);
