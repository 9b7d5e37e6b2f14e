/* Who is asking, and what the access lists allow them. */
#pragma once

#include <sys/types.h>

#include "server/config/config.h"

/* All of it comes from the kernel, from MUNGE or from the server's own look-ups. */
struct caller {
    peer_id peer;
    enum peer_kind kind;
    uid_t uid;
    char *user;   /* the uid as text, if the server's host does not know it */
    GStrv groups; /* the primary one first; empty for an unknown user */
    char *host;
    bool local;      /* on the server's host */
    bool privileged; /* root, or the user that the server runs as */
};

/* Anybody may say that they are a node. */
static inline bool caller_is_mom(const struct caller *caller)
{
    return caller->kind == PEER_NODE && caller->privileged;
}

struct caller caller_copy(const struct caller *caller);
void caller_clear(struct caller *caller);
enum role caller_role(const struct config *config, const struct caller *caller);

/* Whether the server's access lists let the caller send commands. */
bool access_server(const struct config *config, const struct caller *caller, GError **error);
/* Call it when a manager has changed the server's settings. One who has thereby lost their rights
 * keeps them on that connection, so that a dump from another host loads to its end. */
void access_review(struct config *config, const struct caller *manager, GPtrArray *warnings);
/* Whether jobs may come from the caller's host, by submit_hosts and allow_node_submit. */
bool access_submit_host(const struct config *config, const struct caller *caller, bool is_node,
                        GError **error);
/* Whether the caller may have jobs at all. */
bool access_submit(const struct config *config, const struct caller *caller, GError **error);
/* Whether a queue's access lists let the caller submit under the group. */
bool access_queue(const struct config *config, const struct queue *queue,
                  const struct caller *caller, const char *group, GError **error);
