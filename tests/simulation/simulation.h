/* A seeded simulation of a cluster under faults. doc/faults.md says what it shows.
 *
 * Real are the server's core, its store and its accounting log; and all of mom/protocol. Played are
 * the time, the network, the users, the spools' files and the keepers' processes. Everything that
 * happens is the ringing of a timer, and the promises are checked after each. */
#pragma once

#include "mom/protocol/dialogue.h"
#include "mom/protocol/rota.h"
#include "server/report/ledger.h"
#include "server/requests/server.h"
#include "server/store/store.h"

#define SECOND_MS INT64_C(1000)
#define MOST_NODES 4

/* Ways to break the protocol on purpose, which the checks must notice. */
enum sabotage {
    SABOTAGE_NONE,
    SPEAK_BEFORE_COMMIT,
    RETRY_WITHOUT_TOKEN,
    IGNORE_STARTED_MARK,
    KEEP_BOOT_ID,
    IGNORE_LEASE,
    DROP_NEW_TURNS,
    FORGET_BOOKINGS,
    REWRITE_ACCOUNTS,
    SABOTAGE_COUNT
};

/* What has happened, over all seeds. A kind that stays at 0 shows that the simulation is idle. */
enum happening {
    STEPS,
    JOBS,
    LAUNCHES,
    RELAUNCHES,
    GANG_CHANGES,
    GANG_CHECKS,
    LEASES_LOST,
    MESSAGES_DROPPED,
    MESSAGES_DELAYED,
    MESSAGES_REPEATED,
    CRASHES_BEFORE_COMMIT,
    CRASHES_AFTER_COMMIT,
    SERVER_CRASHES,
    MOM_CRASHES,
    MOM_STOPS,
    KEEPER_DEATHS,
    REBOOTS,
    CLOCK_JUMPS,
    HAPPENING_COUNT
};

struct simulation {
    /* These last from one seed to the next. */
    struct store *store;
    const char *folder;
    enum sabotage sabotage;
    bool verbose;
    uint64_t *happenings;

    GRand *random;
    struct world agenda; /* its time is the true one, from 1 */
    bool is_stormy;      /* faults may happen */
    char *failure;
    guint digest;     /* of all that was noted */
    GPtrArray *arena; /* what is freed at the end */
    struct head *head;
    struct machine *machines[MOST_NODES];
    guint machine_count;
    GPtrArray *connections;
    GPtrArray *keepers;
    struct users *users;
};

/* simulation.c */

/* Returns what went wrong, or NULL. */
char *simulation_run(struct simulation *simulation, guint32 seed);
int64_t pick(struct simulation *simulation, int64_t least, int64_t most);
bool one_in(struct simulation *simulation, int odds);
void note(struct simulation *simulation, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Only the first counts. */
void breach(struct simulation *simulation, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Zeroed memory that lasts for the seed, so that a timer never outlives what it is for. */
void *keep(struct simulation *simulation, size_t size);

static inline int64_t true_ms(const struct simulation *simulation)
{
    return simulation->agenda.now_ms;
}

struct timer {
    struct alarm alarm;
    struct simulation *simulation;
    void (*ring)(void *owner);
    void *owner;
    const int64_t *stalled_until_ms; /* of its process; or NULL */
};

struct timer timer_new(struct simulation *simulation, void (*ring)(void *owner), void *owner);
void timer_set(struct timer *timer, int64_t delay_ms);
void timer_stop(struct timer *timer);

/* network.c */

/* One direction of a socket. What it delivers is in order. A frame of type 0 is its end. */
struct pipe {
    struct timer timer;
    GQueue frames;
    void (*deliver)(void *owner, const struct frame *frame);
    void *owner; /* NULL once it is closed */
};

struct connection {
    struct caller caller;
    struct pipe up; /* to the server */
    struct pipe down;
    bool is_cut;
    struct timer server_patience;
};

void pipe_open(struct simulation *simulation, struct pipe *pipe,
               void (*deliver)(void *owner, const struct frame *frame), void *owner);
/* `payload` may be NULL. */
void pipe_send(struct pipe *pipe, uint32_t type, uint32_t id, GBytes *payload, int64_t delay_ms);
void pipe_close(struct pipe *pipe);
/* Its sender has died, with some of what it sent unwritten. */
void pipe_break(struct pipe *pipe);
bool pipe_has_orders(const struct pipe *pipe);

/* NULL while the server is down. */
struct connection *connection_dial(struct simulation *simulation, enum peer_kind kind,
                                   void (*deliver)(void *owner, const struct frame *frame),
                                   void *owner);
/* Frames may be delayed and repeated, or the connection be cut. `pipe` is one of its two. */
void connection_send(struct connection *connection, struct pipe *pipe, uint32_t type, uint32_t id,
                     GBytes *payload);
/* Drops all that is on its way and all that is sent later. Neither end is told. */
void connection_cut(struct connection *connection);
void connection_hang_up(struct connection *connection);

/* head.c: the server's host */

enum crash_point {
    CRASH_NEVER,
    CRASH_BEFORE_COMMIT,
    CRASH_AFTER_COMMIT,
    CRASH_AFTER_APPEND
};

struct head {
    struct simulation *simulation;
    struct server *server;    /* NULL while it is down */
    int64_t day_offset_ms;    /* its time of day less the true time */
    int64_t steady_offset_ms; /* the same for its steady clock */
    int64_t steady_since_ms;  /* when that last jumped */
    int64_t started_ms;
    struct batch *committing;
    enum crash_point crash_point; /* at the next commit */
    struct ledger *ledger;
    struct attrs synced_sizes; /* of the accounting files */
    struct timer wake_up, commit, delivery, ledger_sync, boot;
};

/* Starts a server on an empty store. */
struct head *head_new(struct simulation *simulation);
void head_free(struct head *head);
/* These two take a connection. */
void head_hear(void *data, const struct frame *frame);
void head_lose_patience(void *data);
/* If its host goes too, so does what was not synced, and its peers are not told. */
void head_crash(struct head *head, bool with_host);
void head_set_clock(struct head *head, int64_t by_ms);
/* Whether all that it has decided is said. */
bool head_is_quiet(const struct head *head);
/* Whether it has the job, if only in the history. */
bool head_has_job(const struct head *head, uint64_t number, bool *for_good);
/* The lines of the accounting log. */
GStrv head_accounts(const struct head *head);

/* machine.c: a node, with its mom and its spool */

struct folder {
    struct start_order order;
    bool started;
    struct attrs result;
    struct attrs end;
    int64_t answered_ms;  /* when a keeper last agreed to new turns */
    int64_t synced_at_ms; /* 0 until it has an end */
    struct keeper *keeper;
};

struct machine {
    struct keeping keeping;
    struct line line;
    struct simulation *simulation;
    char name[4];
    int cpus;
    char boot_id[16];
    int boots;
    int64_t clock_offset_ms; /* its monotonic clock less the true time */
    GHashTable *spool;       /* folders, by their runs' names */
    bool has_mom;
    int64_t stalled_until_ms; /* its mom is stopped */
    int64_t short_until_ms;   /* of descriptors and of disk */
    struct runs runs;
    struct connection *connection;
    struct dialogue *dialogue;
    struct timer start, redial, patience, look_again, reminders[REMINDER_COUNT];
};

struct machine *machine_new(struct simulation *simulation, guint index);
void machine_free(struct machine *machine);
gint64 machine_clock_us(const struct machine *machine);
void machine_kill_mom(struct machine *machine);
void machine_reboot(struct machine *machine);
/* Whether the server and its mom hear each other, and no order is on its way. */
bool machine_is_in_touch(const struct machine *machine);

/* keeper.c: what mom/keeper/course.c does, without processes */

enum phase {
    SETTING_UP,
    AWAITING_START,
    RUNNING,
    KILLING,
    AWAITING_SISTERS,
    CLEANING_UP,
    GONE
};

struct keeper {
    struct machine *machine;
    struct folder *folder;
    struct task *task;
    enum phase phase;
    bool is_first, has_sisters, is_time_shared;
    GArray *cpus;
    struct attrs progress, result;
    bool may_proceed, concluded, stopping;
    struct rota rota;
    struct server_clock clock; /* as it was last told */
    int64_t checked_from_us;
    int64_t lease_ms;
    gint64 lease_until_us;
    struct node_run *run; /* the mom's, while that is connected */
    struct pipe inbox;
    struct pipe outbox;
    struct timer timer;
};

struct keeper *keeper_start(struct machine *machine, struct folder *folder);
void keeper_connect(struct keeper *keeper, struct node_run *run);
void keeper_disconnect(struct keeper *keeper);
/* Its job's processes go too. */
void keeper_kill(struct keeper *keeper);
/* Whether it has processes that are neither frozen for the lease nor being killed. */
bool keeper_is_at_work(const struct keeper *keeper);

/* users.c */

struct submission {
    uint64_t number;
    bool acknowledged;
    bool is_safe;     /* in the history */
    guint task_count; /* 0 unless it is an array */
    guint slot_limit;
    bool rerunnable;
    bool deleted; /* in part at least, if the wish arrived */
    const struct submission *parent;
    bool needs_success; /* of that */
    struct task *tasks;
};

/* What really became of a job, or of an array's task. */
struct task {
    struct submission *submission;
    int64_t length_ms;
    int exit_status;
    guint launches;
    guint last_run;
    bool has_finished; /* its script, by itself */
    bool is_disturbed; /* by something that may cost it a run */
};

struct users {
    struct simulation *simulation;
    GPtrArray *submissions;
    GPtrArray *requests;
    guint unanswered;
};

struct users *users_new(struct simulation *simulation);
void users_free(struct users *users);
/* Somebody submits, changes or deletes a job, or changes a setting. */
void users_act(struct users *users);
/* Lets all that is held or suspended go on. */
void users_release_all(struct users *users);
struct task *users_task(const struct users *users, const struct start_order *order);
struct task *users_task_of_job(const struct users *users, const struct job *job);

/* site.c */

/* Commits the queues, the nodes and the settings that the seed chooses. */
void site_configure(struct simulation *simulation);

/* faults.c */

void fault_strike(struct simulation *simulation);

/* checks.c */

void check_step(struct simulation *simulation);
void check_launch(struct simulation *simulation, const struct keeper *keeper);
/* Whether every job has ended, and nothing is left to do. */
bool check_is_over(struct simulation *simulation);
void check_accounts(struct simulation *simulation);
