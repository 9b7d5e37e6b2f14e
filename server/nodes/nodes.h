/* The nodes: what each has, who is using it, and whether its mom is connected.
 *
 * The three pools that the resolver sees, and the gang matrix's sites, follow from that. */
#pragma once

#include "lib/model/usage.h"
#include "server/sched/matrix.h"
#include "server/sched/resolver.h"
#include "server/sched/timetable.h"
#include "server/world/world.h"

enum view {
    VIEW_ALL,    /* every node, empty: could a job ever run? */
    VIEW_USABLE, /* the nodes that are up and online, empty: could it run once others end? */
    VIEW_FREE,   /* what is free on those: can it start now? */
    VIEW_COUNT,
};

struct node {
    char *name;
    struct attrs attributes; /* what administrators have set */
    struct attrs notes;   /* stored too: its boot id and hardware, and its line in the nodes file */
    struct attrs status;  /* the last report */
    int64_t heard_ms;     /* when that came, by the steady clock */
    peer_id peer;         /* its mom, or 0 while it is down */
    peer_id newest_peer;  /* the last that it has had */
    peer_id relay;        /* its mom's connection for packets, or 0 */
    int failed_prologues; /* in a row */
    const char *last_turned_away; /* the user whose job it last aborted */
    char *rival;                  /* the boot id of a mom that was just refused its name */
    GPtrArray *shares;
    struct host *hosts[VIEW_COUNT];
    struct site *site;
    struct timetable timetable;
};

#define NODE_NOTE_BOOT_ID "boot_id"
#define NODE_NOTE_FILE_LINE "nodes_file_line"

/* A running job's part of a node. */
struct share {
    struct job_key job;
    struct node *node;
    struct amounts amounts;
    GArray *cpus;     /* as exec_host lists them: one for each CPU or part of one */
    GArray *portions; /* see portions.h; NULL if it has each of `cpus` whole */
    GArray *gpus;
    char *boot_id; /* the node's, when the job started */
    bool time_shared;
    struct terms terms;
    bool lent; /* its job is preempted, and others may have its CPUs */

    /* What the node has reported of the run. It is not stored: the node repeats it. */
    bool ready;
    bool ended;
    bool given_up;    /* it counts as ended without a report */
    bool owes_answer; /* see server/jobs/gang.h */
    int64_t switch_us;
    struct usage usage;
    peer_id end_peer; /* the report of its end, which is answered when the whole run has ended */
    uint32_t end_id;
};

struct nodes {
    struct world *world;
    GTree *by_name;
    GHashTable *by_peer;
    GHashTable *by_relay;
    const struct attrs *settings; /* the server's */
    const struct metrics *metrics;
    GHashTable *deleted; /* name to the line that it had in the nodes file, or "" */
    struct pool *views[VIEW_COUNT];
    struct matrix *matrix;
    uint64_t epoch;  /* counts changes to the views */
    uint64_t gains;  /* counts those that may let a job start */
    uint64_t roster; /* counts those to which nodes there are, what they have and which are up */
};

void nodes_init(struct nodes *nodes, struct world *world, const struct attrs *settings,
                const struct metrics *metrics);
void nodes_clear(struct nodes *nodes);
void nodes_load(struct nodes *nodes, const char *name, struct record *stored);

/* Finds a node by its name, or by the short or full form of it. */
struct node *nodes_find(const struct nodes *nodes, const char *name, GError **error);
/* Makes a node, and takes over its attributes. */
struct node *nodes_create(struct nodes *nodes, const char *name, struct attrs *attributes,
                          GError **error);
/* Checks and takes over a node's new attributes. */
bool node_set_attributes(struct nodes *nodes, struct node *node, struct attrs *attributes,
                         GError **error);
bool node_is_offline(const struct node *node);
/* Takes a node offline, and adds the reason to its note. */
void node_take_offline(struct nodes *nodes, struct node *node, const char *reason);
/* Deletes an idle node and turns its mom away, until it is created again. */
bool nodes_delete(struct nodes *nodes, struct node *node, GError **error);

/* Stores the node and renews its place in the views, after its notes or its peer have changed. */
void node_changed(struct nodes *nodes, struct node *node, bool store);
/* Renews the place of each node whose health check fails, after down_on_error has changed. */
void nodes_reconsider_health(struct nodes *nodes);
/* Why a node that is up wants no jobs: "down" for its health, "busy" for its load; or NULL. */
const char *node_unfitness(const struct nodes *nodes, const struct node *node);
struct amounts node_capacity(const struct node *node);
