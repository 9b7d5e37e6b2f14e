#include "clients/task/runner.h"

#include <errno.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/signals.h"
#include "lib/model/job_id.h"
#include "lib/relay/flow.h"
#include "lib/wire/link.h"

struct runner {
    const struct runner_handlers *handlers;
    void *context;
    struct inside inside;
    pid_t keeper;
    struct event_base *loop;
    struct link *link;
    struct switchboard *board;
    struct event *tick;
    struct event *signals;
    GHashTable *tasks;
    guint starting;
    int ending_signal;
    int gave_up; /* the status to exit with */
};

struct task {
    struct runner *runner;
    unsigned slot;
    struct conduit *conduit; /* NULL once it has its status */
    struct flow *flow;
    bool started;
    int status;
    GError *error;
};

int task_shell_status(int status)
{
    return status < JOB_EXIT_SIGNALLED ? status : 128 + status - JOB_EXIT_SIGNALLED;
}

static void free_task(void *data)
{
    struct task *task = data;

    g_clear_pointer(&task->flow, flow_free);
    g_clear_error(&task->error);
    g_free(task);
}

static void note_start(struct task *task)
{
    task->runner->starting -= !task->started;
    task->started = true;
}

/* A task has ended when its output has been written. */
static void settle(void *context)
{
    struct task *task = context;
    struct runner *runner = task->runner;
    int write_error = task->flow ? flow_write_error(task->flow) : 0;

    if (write_error && write_error != EPIPE && !runner->gave_up)
        say_problem("cannot write the output: %s", g_strerror(write_error));
    if (write_error)
        runner->gave_up = write_error == EPIPE ? 128 + SIGPIPE : EXIT_TASK_LOST;
    if (task->conduit || (task->flow && !flow_sinks_empty(task->flow) && !runner->ending_signal))
        return;
    note_start(task);
    runner->handlers->on_end(runner->context, task->slot, task->status, task->error);
    g_hash_table_remove(runner->tasks, task);
    runner->handlers->on_room(runner->context);
}

static void disconnect(struct task *task)
{
    task->conduit = NULL;
    if (task->flow)
        flow_disconnect(task->flow);
    settle(task);
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    struct task *task = context;

    if (parcel->kind == PARCEL_STARTED) {
        note_start(task);
        task->runner->handlers->on_room(task->runner->context);
    } else if (parcel->kind == PARCEL_RESULT) {
        task->status = result_is_good(parcel, &task->error)
                         ? (int)attrs_get_number(&parcel->details, TASK_STATUS, EXIT_TASK_LOST)
                         : EXIT_TASK_NOT_STARTED;
        conduit_close(task->conduit);
        disconnect(task);
    } else if (task->flow) {
        flow_take(task->flow, parcel);
    }
}

/* If we are being ended too, that is no news. */
static void on_task_lost(void *context)
{
    struct task *task = context;
    const struct layout *layout = task->runner->inside.layout;
    int signal = task->runner->ending_signal;

    task->status = signal ? JOB_EXIT_SIGNALLED + signal : EXIT_TASK_LOST;
    if (!signal)
        fail(&task->error, PBSE_BADSTATE, "the job has ended on %s",
             layout->names[layout_node_of(layout, task->slot)]);
    disconnect(task);
}

static int copy_of(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

bool runner_spawn(struct runner *runner, const struct attrs *details, GError **error)
{
    static const struct conduit_handlers handlers = {on_parcel, on_task_lost};
    unsigned slot = (unsigned)attrs_get_number(details, SPAWN_SLOT, 0);
    struct task *task = g_memdup2(&(struct task){runner, slot}, sizeof *task);
    struct place keeper = {(int)layout_node_of(runner->inside.layout, slot), 0};

    task->conduit =
        conduit_open(runner->board, keeper, &(struct parcel){PARCEL_OPEN, .details = *details},
                     &handlers, task, error);
    if (!task->conduit) {
        free_task(task);
        return false;
    }
    g_hash_table_add(runner->tasks, task);
    runner->starting++;
    if (!attrs_is_true(details, SPAWN_OUTPUT))
        return true;
    task->flow = flow_new(runner->loop, task->conduit, settle, task);
    flow_borrow_sink(task->flow, STDOUT_FILENO, STDOUT_FILENO);
    flow_borrow_sink(task->flow, STDERR_FILENO, STDERR_FILENO);
    if (attrs_is_true(details, SPAWN_INPUT))
        flow_add_source(task->flow, STDIN_FILENO, copy_of(STDIN_FILENO));
    return true;
}

static void pass_signal_on(struct runner *runner, int signal, bool tasks_have_it)
{
    g_autoptr(GList) tasks = g_hash_table_get_keys(runner->tasks);
    g_auto(Attrs) details = {0};

    attrs_take(&details, TASK_SIGNAL, signal_name(signal));
    for (const GList *each = tasks; each; each = each->next) {
        struct task *task = each->data;

        if (!task->conduit)
            settle(task);
        else if (!tasks_have_it)
            conduit_send(task->conduit, &(struct parcel){PARCEL_SIGNAL, .details = details});
    }
}

static void on_signal(evutil_socket_t fd, short what, void *context)
{
    struct runner *runner = context;
    struct signalfd_siginfo info;

    if (read(fd, &info, sizeof info) != sizeof info)
        return;

    int signal = (int)info.ssi_signo;
    bool from_keeper = (pid_t)info.ssi_pid == runner->keeper;

    if (signal != SIGUSR1 && signal != SIGUSR2) {
        if (runner->ending_signal == signal && !from_keeper)
            runner->gave_up = 128 + signal;
        runner->ending_signal = signal;
    }
    pass_signal_on(runner, signal, from_keeper);
}

/* One that we were told to ignore, as by nohup, stays ignored. */
static struct event *watch_signals(struct runner *runner)
{
    static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    struct sigaction action;
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        if (sigaction(passed_on[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, passed_on[i]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);

    struct event *event = event_new(runner->loop, signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK),
                                    EV_READ | EV_PERSIST, on_signal, runner);

    event_add(event, NULL);
    return event;
}

static void on_frame(void *context, const struct frame *frame)
{
    if (frame->type == MSG_PACKET)
        switchboard_take(((struct runner *)context)->board, frame->payload);
}

static void on_keeper_gone(void *context, const char *why)
{
    struct runner *runner = context;

    if (!runner->gave_up)
        say_problem("lost the job's keeper: %s", why);
    runner->gave_up = EXIT_TASK_LOST;
}

static void transmit(void *context, struct place to, struct reader packet)
{
    link_send_packet(((struct runner *)context)->link, packet);
}

static void wake(void *context, int64_t delay_ms)
{
    timer_start(((struct runner *)context)->tick, delay_ms);
}

static void on_tick(evutil_socket_t unused, short what, void *context)
{
    switchboard_tick(((struct runner *)context)->board);
}

struct runner *runner_open(const struct runner_handlers *handlers, void *context, GError **error)
{
    static const struct link_handlers link_handlers = {on_frame, on_keeper_gone};
    static const struct switchboard_handlers board_handlers = {transmit, wake};
    struct inside inside;
    struct ucred keeper = {0};

    fd_fill_standard();
    if (!inside_connect(NULL, &inside, error)) {
        inside_clear(&inside);
        return NULL;
    }
    getsockopt(inside.socket, SOL_SOCKET, SO_PEERCRED, &keeper, &(socklen_t){sizeof keeper});

    struct runner *runner =
        g_memdup2(&(struct runner){handlers, context, inside, keeper.pid, event_loop_for_files()},
                  sizeof *runner);

    runner->link = link_new(runner->loop, fd_steal(&runner->inside.socket), &link_handlers, runner);
    runner->board =
        switchboard_new(&inside.location.run, inside.location.own, &board_handlers, runner);
    runner->tick = evtimer_new(runner->loop, on_tick, runner);
    runner->signals = watch_signals(runner);
    runner->tasks = g_hash_table_new_full(NULL, NULL, free_task, NULL);
    return runner;
}

void runner_close(struct runner *runner)
{
    g_hash_table_unref(runner->tasks);
    switchboard_free(runner->board);
    link_flush(runner->link);
    link_free(runner->link);
    fd_close(event_get_fd(runner->signals));
    event_free(runner->signals);
    event_free(runner->tick);
    event_base_free(runner->loop);
    inside_clear(&runner->inside);
    g_free(runner);
}

const struct inside *runner_inside(const struct runner *runner)
{
    return &runner->inside;
}

guint runner_count_starting(const struct runner *runner)
{
    return runner->starting;
}

guint runner_count_unfinished(const struct runner *runner)
{
    return g_hash_table_size(runner->tasks);
}

int runner_ending_signal(const struct runner *runner)
{
    return runner->ending_signal;
}

int runner_run(struct runner *runner)
{
    while (runner_count_unfinished(runner) && !runner->gave_up)
        event_base_loop(runner->loop, EVLOOP_ONCE);
    return runner->gave_up;
}
