/* The server's real core over real LMDB tables, with peers that a target plays. Each starts with
 * the queue batch, the nodes n1 and n2 of 2 CPUs each, and scheduling on. */
#pragma once

#include "server/requests/server.h"

/* A player's number is its peer. Root is the manager. n3 has yet to register. */
enum player {
    PLAYER_N1 = 1,
    PLAYER_N2,
    PLAYER_N3,
    PLAYER_ANN,
    PLAYER_BOB,
    PLAYER_ROOT,
    PLAYER_END
};

#define CLUSTER_INCARNATION 7

struct cluster *cluster_new(void);
void cluster_free(struct cluster *cluster);

const char *player_name(enum player player);

/* Each of these ends with a commit, and checks that all that the core says can be decoded. */
void cluster_take(struct cluster *cluster, enum player player, const struct frame *frame);
void cluster_ask(struct cluster *cluster, enum player player, enum message_type type,
                 const char *token, const void *arguments);
void cluster_hang_up(struct cluster *cluster, enum player player);
void cluster_wait(struct cluster *cluster, int64_t seconds);
/* The server starts again from its tables. False if it refuses them. */
bool cluster_restart(struct cluster *cluster, GError **error);

/* Puts a record into a table behind the core's back. */
void cluster_plant(struct cluster *cluster, enum table table, GBytes *key, GBytes *value);

typedef struct cluster Cluster;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cluster, cluster_free)
