/* A node as listings show it. */
#pragma once

#include "server/nodes/nodes.h"

/* Adds the attributes that are worked out: state, np, jobs and so on. */
void node_describe(const struct nodes *nodes, const struct node *node, const char *server_name,
                   struct attrs *derived);
