/* qmgr's list and print. */
#pragma once

#include "lib/client/client.h"
#include "lib/qmgr/statement.h"

/* Shows one object, or all of the statement's kind if the name is empty. What print writes can be
 * read back as statements. */
bool show_objects(struct client *client, const struct statement *statement, const char *name,
                  GError **error);
