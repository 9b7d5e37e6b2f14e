/* TORQUE's server_priv/nodes: a line for each node, "NAME [np=N] [gpus=N] [PROPERTY...]".
 *
 * The store is the truth and the file is never rewritten. A line takes effect when it is new or has
 * changed since the last start, so that it does not undo what was done with qmgr since. A node
 * whose line is gone is deleted. */
#pragma once

#include "server/nodes/nodes.h"

/* After a failure the batch must not be committed. `path` is for messages. */
bool nodes_file_apply(struct nodes *nodes, char *const *lines, const char *path,
                      GPtrArray *warnings, GError **error);
