/* A cluster on one host: its folder, and the shape that it was made with. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Zero is "as the hardware has it", or for the port "no TCP". */
struct shape {
    int nodes;
    int ppn;
    int gpus;
    gint64 memory_bytes;
    int port;
};

struct cluster {
    char *home;
    struct shape shape;
    bool configured; /* whether its queue and settings have been made */
};

bool cluster_load(struct cluster *cluster, GError **error);
/* Lays out a new cluster of the given shape. A port of -1 is to be chosen. */
bool cluster_create(struct cluster *cluster, GError **error);
bool cluster_save(const struct cluster *cluster, GError **error);

char *cluster_path(const struct cluster *cluster, const char *name);
/* Nodes are counted from 1. */
char *cluster_node_name(int node);
char *cluster_node_home(const struct cluster *cluster, int node);
/* Sets the variables that lead commands to the cluster, and returns their names. */
GStrv cluster_export(const struct cluster *cluster);

void cluster_clear(struct cluster *cluster);
typedef struct cluster Cluster;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cluster, cluster_clear)

#define MUNGE_SOCKET "munge/socket"
#define MUNGE_KEY "munge/key"
