/* What is left of a node. It is never kept apart from the node's shares, but summed from them. */
#pragma once

#include "server/nodes/nodes.h"

/* The CPUs that a share has, whole or in part. */
GArray *share_cpus_used(const struct share *share);
/* The CPUs that a share keeps from other jobs: its own, or if it is exclusive all the node's. */
GArray *share_cpus_kept(const struct share *share);
/* For an ordinary job. */
struct amounts node_free_room(const struct node *node);
/* The same with the CPUs of suspended jobs, which an external scheduler may give out. */
struct amounts node_room_with_loans(const struct node *node);
/* Renews the node's room in the views and in the gang matrix, after its shares have changed. */
void node_recount(struct nodes *nodes, struct node *node);
/* Adds the shares that have one of its CPUs too, where that CPU cannot hold them all. */
void share_add_borrowers(const struct share *share, GPtrArray *borrowers);
