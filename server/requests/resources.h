/* The site's own resources, as qmgr changes them and what refers to them.
 *
 * A consumable one becomes a metric when it gets a scope: node once a node is given some, and
 * cluster once the server or a queue is given a supply of it or a quota on it. So the many that a
 * dump may define, and nothing uses, take none of the few places that there are. */
#pragma once

#include "server/requests/server.h"

/* Whether its definition can become `after`, or with NULL be deleted. It may amend `after`. */
bool resource_may_change(struct server *server, const char *name, const struct attrs *before,
                         struct attrs *after, GError **error);

/* Call one before a request is carried out, and the other after. They see to the scopes. */
bool resources_allow(const struct server *server, const struct manage_args *request,
                     GError **error);
void resources_follow(struct server *server, const struct manage_args *request,
                      GPtrArray *warnings);
