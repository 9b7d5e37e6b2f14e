/* Drives the server's real core and a real store, with a clock that the test sets, peers that the
 * test plays, and crashes where the test wants them. */
#pragma once

#include "server/requests/server.h"
#include "server/store/store.h"

/* Nodes n1 and n2 have the peers 1 and 2, and 2 CPUs each. */
#define RIG_CLIENT 100

struct rig {
    char *folder;
    struct store *store;
    struct server *server;
    int64_t now_ms;
    GString *orders; /* a line for each that the last commit let out: "n1 start order 0.head#1" */
    GBytes *reply;   /* the last that it let out to the client */
    guint commits;
    guint node_replies; /* that the last commit let out */
};

/* A new store with the queue batch, and scheduling on. */
void rig_open(struct rig *rig);
void rig_close(struct rig *rig);
/* Loses all that is not committed, and every connection. */
void rig_crash(struct rig *rig);

/* Hands the core a request, and commits nothing. */
void rig_send(struct rig *rig, peer_id peer, enum message_type type, const char *token,
              const void *arguments);
/* Ends a turn of the loop. */
void rig_commit(struct rig *rig);
void rig_advance(struct rig *rig, int64_t seconds);

/* Each of these is a request and a commit. `pairs` is "NAME=VALUE NAME=VALUE". */
void rig_ask(struct rig *rig, enum message_type type, const char *job_id, const char *pairs);
void rig_submit(struct rig *rig, const char *token, const char *pairs);
/* `run` is the run of job 0 that the node has in its spool, or 0. */
void rig_register(struct rig *rig, peer_id node, const char *boot_id, unsigned run);
void rig_progress(struct rig *rig, peer_id node, unsigned run, const char *pairs);
void rig_end_run(struct rig *rig, peer_id node, unsigned run, const char *pairs);

/* The values of some of a job's attributes, "-" for each that it lacks; or "gone". */
char *rig_job(struct rig *rig, const char *job_id, const char *names);
guint rig_count_records(struct rig *rig, enum table table);
