/* The server's real core on the simulator's clock and nodes, for tests of scheduling policy. */
#pragma once

#include "server/jobs/rehearsal.h"
#include "server/sim/setup.h"

/* A Friday at 00:00 UTC, where a window of fair share begins. */
#define STAGE_ORIGIN_S INT64_C(1799971200)
#define MINUTE_S INT64_C(60)
#define HOUR_S INT64_C(3600)
#define FOUR_NODES "create node n1,n2,n3,n4 np = 2\n"

struct stage {
    struct server *server;
    struct rehearsal *rehearsal;
    GArray *run_times_s; /* by job number */
    GArray *starts_s;    /* each job's last, after the origin; -1 for none */
    GString *log;        /* "0@0 1@3600": the starts in their order */
};

/* `settings` is qmgr input that makes the nodes. Unless it makes queues too, there is one. */
void stage_open(struct stage *stage, const char *settings);
void stage_close(struct stage *stage);
void stage_qmgr(struct stage *stage, const char *settings);

/* `wishes` is "NAME=VALUE NAME=VALUE": queue, attributes and resources.
 * The user's group is staff. False if the job is refused. */
bool stage_try(struct stage *stage, const char *user, int64_t run_s, const char *wishes);
void stage_submit(struct stage *stage, const char *user, int64_t run_s, const char *wishes);
/* Plays all that happens until so long after the origin. */
void stage_play(struct stage *stage, int64_t until_s);

struct job *stage_job(struct stage *stage, uint64_t number);
/* The values of some of a job's attributes, "-" for each that it lacks. */
char *stage_read(struct stage *stage, uint64_t number, const char *names);
