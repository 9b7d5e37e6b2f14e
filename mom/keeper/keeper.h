/* pbs_keeper sees one run through: it launches the script, holds it to its limits, ends whatever it
 * leaves behind, delivers the output, and writes the end record. It needs no mom to do so. */
#pragma once

#include "lib/wire/link.h"
#include "mom/keeper/streams.h"

typedef void order_handler(void *context, enum message_type type, const struct attrs *details);

struct keeper {
    struct job job;
    struct stream streams[STREAM_COUNT]; /* planned once the user is found */
    struct event_base *loop;
    struct link *mom;      /* NULL while there is none */
    struct attrs progress; /* what a mom is told when it connects */
    struct attrs result;
    order_handler *on_order; /* while keeper_run_loop() runs */
    void *context;
};

/* Accepts the connections of this mom and of later ones. Free the event to stop. */
struct event *keeper_listen(struct keeper *keeper);
/* Runs the loop until it is broken, and hands the mom's orders to the handler meanwhile. */
void keeper_run_loop(struct keeper *keeper, order_handler *on_order, void *context);
/* Sends details of the run to the mom, if there is one. */
void keeper_tell_mom(struct keeper *keeper, enum message_type type, const struct attrs *details);

/* Sets the exit status, and what the job's comment and its error file will say. */
void keeper_set_result(struct keeper *keeper, int exit_status, bool rerun, const char *reason);
/* Sets the result of a run whose script never started. JOB_EXIT_RETRY has it tried again. */
void keeper_fail_to_start(struct keeper *keeper, int exit_status, const GError *cause);
/* Launches the script, and returns with the result set once no process of the job is left. */
void keeper_supervise(struct keeper *keeper);
/* Sets the result of a run that an earlier keeper did not finish. */
void keeper_recover(struct keeper *keeper, bool rebooted);
