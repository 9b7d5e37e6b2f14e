/* The links to the nodes' moms. A node is up exactly while it has one. */
#pragma once

#include "server/nodes/nodes.h"

/* Accepts a mom as its node's one link, and makes the node if it is new. */
struct node *agent_register(struct nodes *nodes, peer_id peer, const struct registration *arrival,
                            GError **error);
/* Accepts a registered mom's second connection, for packets. */
bool agent_attach_relay(struct nodes *nodes, peer_id peer, const struct relay_args *arrival,
                        GError **error);
/* The node that has registered over this link. */
struct node *agent_node(const struct nodes *nodes, peer_id peer, GError **error);
void agent_report(struct nodes *nodes, struct node *node, const struct attrs *status);
/* The link has closed. */
void agent_gone(struct nodes *nodes, peer_id peer);
/* Closes the node's link, if it has one. */
void agent_dismiss(struct nodes *nodes, struct node *node);
/* Orders a node, if it is up, to do something about a run. */
void agent_order(struct nodes *nodes, const struct node *node, enum message_type type,
                 const struct run_note *order);
