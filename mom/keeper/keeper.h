/* pbs_keeper sees one run through on one node. It confines the job, runs its hooks, its script or
 * its tasks, holds it to its limits, ends whatever it leaves behind, delivers the output, and
 * writes the end record. It needs no mom to do so.
 *
 * course.c has the steps, one after another. Orders and events only note what has happened, and a
 * step waits for what it needs with keeper_wait(). */
#pragma once

#include "lib/wire/link.h"
#include "mom/job/child.h"
#include "mom/job/meter.h"
#include "mom/keeper/switcher.h"
#include "mom/tasks/services.h"

#define FOREVER (-1)

/* The job's processes run only while there is no reason for them to stand still. */
enum pause_reason {
    PAUSE_SUSPENDED = 1 << 0,
    PAUSE_GANG = 1 << 1,
    PAUSE_LEASE = 1 << 2,
    PAUSE_SIGNALLED = 1 << 3 /* by qsig -s STOP, where the next turn would otherwise undo that */
};

struct keeper {
    struct job job;
    struct stream streams[STREAM_COUNT];
    struct services services;
    struct meter meter;
    struct switcher *switcher;
    struct event_base *loop;
    struct link *mom;      /* NULL while there is none */
    struct attrs progress; /* what a mom is told when it connects */
    struct attrs result;
    char *news;           /* of files that are not where they were wanted; or NULL */
    bool has_undelivered; /* among those */
    bool looked_up;       /* its user, after a wait */
    bool spool_was_full;
    bool left_spool; /* the run was removed from it */
    struct event *footing_timer;

    /* What it has been told. */
    bool may_proceed;          /* every sister is ready */
    bool concluded;            /* every sister has ended */
    struct usage sisters_used; /* then */
    bool stopping;
    bool deleted;
    bool shutting_down;
    unsigned stop_orders;
    int64_t kill_delay_s;
    unsigned pauses;
    gint64 lease_until_us;
    struct event *lease_timer;
    struct attrs last_signal; /* the details of its order */
    uint64_t early_signals;   /* a bit for each that came before the script */

    /* Its processes. */
    bool has_started; /* a script or a task */
    bool measuring;   /* from its being ready until its last process is gone */
    GArray *known_processes;
    pid_t newest_pid; /* of the host, when those were listed */
    bool stopped;
    bool frozen;
    bool oom_announced;
    struct child script;
    bool script_ended; /* a sister hears of it from the server */
    pid_t errand;      /* 0 once it has ended */
    int errand_status;
    unsigned stop_orders_before_errand;
    struct event *sample_timer;
    struct event *kill_timer;
    gint64 kill_at_us; /* 0 unless the processes have been asked to end */
};

/* course.c: returns with the result set, and nothing of the job left but its output. */
void keeper_run_course(struct keeper *keeper, bool rebooted);

/* succession.c */
/* From here on no other keeper launches the run. It also takes the room for the end record. */
bool keeper_mark_started(const struct keeper *keeper, GError **error);
/* Takes over from a keeper that died, by itself or with the node. Says whether the epilogues are
 * due. */
bool keeper_take_over(struct keeper *keeper, bool rebooted);

/* lookup.c: sets the job's user. The error is PBSE_PERM if this mom could never act as them. If it
 * takes long, orders are taken meanwhile, and one to stop ends it. */
bool keeper_find_user(struct keeper *keeper, GError **error);

/* footing.c */
/* Ends the job at once if the run is removed from the spool, until the event is freed. */
struct event *keeper_watch_footing(struct keeper *keeper);
/* Looks now, and as often from now on as suits there being a mom or none. */
void keeper_check_footing(struct keeper *keeper);
/* Adds news, once, if the job's output is spooled and there is no room for more. */
void keeper_note_full_spool(struct keeper *keeper);

/* result.c */
/* Sets the exit status, and what the job's comment and its error file will say. */
void keeper_set_result(struct keeper *keeper, int exit_status, bool rerun, const char *reason);
/* Sets the result of a run whose script never started, unless it has one. JOB_EXIT_RETRY has it
 * tried again. `fault` is a FAULT_ of details.h, or NULL. */
void keeper_fail_to_start(struct keeper *keeper, int exit_status, const char *fault,
                          const GError *cause);
/* Has the job ended. The first cause stands, unless that was only to run it again. */
void keeper_stop(struct keeper *keeper, int exit_status, bool rerun, const char *cause,
                 int64_t delay_s);
/* The same where the result is set already. Again, it can only shorten the delay. */
void keeper_hasten(struct keeper *keeper, int64_t delay_s);
/* The kill delay that the job was started with, which no later wish can lengthen for a limit. */
int64_t keeper_own_kill_delay(const struct keeper *keeper);
bool keeper_will_retry(const struct keeper *keeper);
/* Call it before anything that may take long. It keeps the result in the spool, for a keeper that
 * may have to take over, and tells the server that the job is exiting. */
void keeper_linger(struct keeper *keeper);
void keeper_add_news(struct keeper *keeper, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds the news to the result. That comes last, since a keeper that takes over finds it anew. */
void keeper_complete_result(struct keeper *keeper);

/* mom_link.c */
/* Accepts the connections of this mom and of later ones. Free the event to stop. */
struct event *keeper_listen(struct keeper *keeper);
/* Sends details of the run to the mom, if there is one. */
void keeper_tell_mom(struct keeper *keeper, enum message_type type, const struct attrs *details);
void keeper_send_packet(void *context, struct reader packet);
/* Runs the loop until `done`, and says whether that came in time. */
bool keeper_wait(struct keeper *keeper, bool (*done)(const struct keeper *keeper),
                 int64_t patience_ms);

/* lease.c */
/* Free the event to stop. */
struct event *keeper_watch_lease(struct keeper *keeper);
/* Takes the details of MSG_ORDER_LEASE. */
void keeper_renew_lease(struct keeper *keeper, const struct attrs *details);
/* Or needs none. */
bool keeper_has_lease(const struct keeper *keeper);

/* orders.c */
void keeper_take_order(struct keeper *keeper, enum message_type type, const struct attrs *details);

/* pause.c */
void keeper_pause(struct keeper *keeper, enum pause_reason reason, bool paused);
/* Call it when the job has begun, or is being ended. */
void keeper_apply_pauses(struct keeper *keeper);
/* The same, and a stopped job is stopped again: a process may be new, or have been sent SIGCONT. */
void keeper_renew_pause(struct keeper *keeper);

/* limits.c */
/* Samples are taken until the event is freed. */
struct event *keeper_watch_limits(struct keeper *keeper);
/* The same for the cell's alarm, once it is made; or NULL. */
struct event *keeper_watch_memory(struct keeper *keeper);
/* Takes a sample, and enforces the limits. */
void keeper_measure(struct keeper *keeper);
/* Call it for each script or task: the clock runs from the first, and a paused job stays paused. */
void keeper_note_process(void *context);

/* signalling.c */
void keeper_signal(struct keeper *keeper, int signal);
/* The same for SIGSTOP or SIGCONT, until no process is left that has not had it. */
void keeper_signal_every_last_one(struct keeper *keeper, int signal);
/* Has the processes listed afresh for the next signal. */
void keeper_forget_processes(struct keeper *keeper);

/* processes.c */
/* Watches for the ends of children, and for the node's shutdown, until the events are freed. */
GPtrArray *keeper_watch_processes(struct keeper *keeper);
/* Asks every process to end, and kills them after the delay. Again, it can only shorten that. */
void keeper_terminate(struct keeper *keeper);
bool keeper_has_no_processes(const struct keeper *keeper);
/* Terminates them, and returns when none is left. */
void keeper_clear_processes(struct keeper *keeper);
