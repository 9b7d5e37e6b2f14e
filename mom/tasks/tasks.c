/* The tasks of a job on this node: starting them, and answering for them.
 *
 * A task's end is reported only when what it wrote has arrived, so that whoever waits for it can
 * write after it. Only a detached one, which tm_spawn() makes, is remembered afterwards. */
#include <signal.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/signals.h"
#include "lib/base/text.h"
#include "lib/relay/inside.h"
#include "mom/job/child.h"
#include "mom/job/environment.h"
#include "mom/job/rights.h"
#include "mom/tasks/services.h"

#define MOST_REMEMBERED 65536

enum stage {
    TASK_STARTING,
    TASK_RUNNING,
    TASK_FLUSHING,
    TASK_ENDED
};

struct task {
    struct services *services;
    unsigned id;
    unsigned parent;
    enum stage stage;
    struct child child;
    struct event *start_watch;
    int status;
    bool detached;
    struct conduit *conduit; /* of the one who started it, while they are there */
    struct flow *flow;       /* if its input or output is theirs */
    struct flow_mark written;
    GList *waiters;
};

struct waiter {
    struct task *task;
    struct conduit *conduit;
};

struct tasks {
    GHashTable *by_id;
    GHashTable *by_pid; /* until it is reaped */
    GHashTable *flushing;
    GQueue remembered;
    unsigned started;
};

static void free_task(void *data)
{
    struct task *task = data;

    g_clear_pointer(&task->start_watch, event_free);
    g_clear_pointer(&task->flow, flow_free);
    g_list_free_full(task->waiters, g_free);
    fd_close(task->child.failure);
    g_free(task);
}

struct tasks *tasks_new(void)
{
    struct tasks tasks = {
        g_hash_table_new_full(NULL, NULL, NULL, free_task),
        g_hash_table_new(NULL, NULL),
        g_hash_table_new(NULL, NULL),
    };

    return g_memdup2(&tasks, sizeof tasks);
}

void tasks_free(struct tasks *tasks)
{
    g_hash_table_unref(tasks->by_id);
    g_hash_table_unref(tasks->by_pid);
    g_hash_table_unref(tasks->flushing);
    g_queue_clear(&tasks->remembered);
    g_free(tasks);
}

static struct task *add_task(struct task draft)
{
    struct task *task = g_memdup2(&draft, sizeof draft);
    struct tasks *tasks = task->services->tasks;

    g_hash_table_replace(tasks->by_id, GUINT_TO_POINTER(task->id), task);
    g_hash_table_insert(tasks->by_pid, GINT_TO_POINTER(task->child.pid), task);
    return task;
}

void tasks_add_script(struct services *services, pid_t pid)
{
    add_task((struct task){services, FIRST_TASK, 0, TASK_RUNNING, {pid, -1}, .detached = true});
}

static void answer_number(struct conduit *conduit, const char *name, int64_t number)
{
    g_auto(Attrs) details = {0};

    attrs_set_number(&details, name, number);
    conduit_finish(conduit, (struct parcel){.details = details});
}

static void end_task(struct task *task)
{
    struct tasks *tasks = task->services->tasks;

    task->stage = TASK_ENDED;
    g_hash_table_remove(tasks->flushing, task);
    g_clear_pointer(&task->flow, flow_free);
    if (task->conduit)
        answer_number(g_steal_pointer(&task->conduit), TASK_STATUS, task->status);
    for (const GList *each = task->waiters; each; each = each->next)
        answer_number(((struct waiter *)each->data)->conduit, TASK_STATUS, task->status);
    g_list_free_full(g_steal_pointer(&task->waiters), g_free);
    if (!task->detached) {
        g_hash_table_remove(tasks->by_id, GUINT_TO_POINTER(task->id));
        return;
    }
    g_queue_push_tail(&tasks->remembered, GUINT_TO_POINTER(task->id));
    if (tasks->remembered.length > MOST_REMEMBERED)
        g_hash_table_remove(tasks->by_id, g_queue_pop_head(&tasks->remembered));
}

static void end_if_flushed(void *context)
{
    struct task *task = context;
    const struct forwarder *forwarder = task->services->forwarder;

    if (task->stage == TASK_FLUSHING && (!task->flow || flow_sources_ended(task->flow))
        && (!forwarder || forwarder_has_reached(forwarder, &task->written)))
        end_task(task);
}

void tasks_note_progress(struct services *services)
{
    g_autoptr(GList) flushing = g_hash_table_get_keys(services->tasks->flushing);

    for (const GList *each = flushing; each; each = each->next)
        end_if_flushed(each->data);
}

static void lose_starter(void *context)
{
    struct task *task = context;

    task->conduit = NULL;
    g_clear_pointer(&task->flow, flow_free);
    end_if_flushed(task);
}

static void report_start(struct task *task)
{
    g_autofree char *failure = child_take_failure(&task->child);
    g_autoptr(GError) error = NULL;
    g_auto(Attrs) details = {0};

    g_clear_pointer(&task->start_watch, event_free);
    task->stage = TASK_RUNNING;
    if (!task->conduit)
        return;
    attrs_set_number(&details, TASK_ID, task->id);
    if (failure) {
        fail(&error, PBSE_SYSTEM, "on %s: %s", job_node(task->services->job), failure);
        g_clear_pointer(&task->flow, flow_free);
        conduit_refuse(g_steal_pointer(&task->conduit), error);
    } else if (task->detached) {
        g_clear_pointer(&task->flow, flow_free);
        conduit_finish(g_steal_pointer(&task->conduit), (struct parcel){.details = details});
    } else {
        conduit_send(task->conduit, &(struct parcel){PARCEL_STARTED, .details = details});
    }
}

static void on_start_known(evutil_socket_t pipe, short what, void *task)
{
    report_start(task);
}

void tasks_reap(struct services *services, pid_t pid, int wait_status)
{
    struct task *task;

    if (!services->tasks
        || !g_hash_table_steal_extended(services->tasks->by_pid, GINT_TO_POINTER(pid), NULL,
                                        (void **)&task))
        return;
    if (task->stage == TASK_STARTING)
        report_start(task);
    task->stage = TASK_FLUSHING;
    task->status = child_exit_status(wait_status);
    if (services->forwarder && !task->flow)
        task->written = forwarder_mark(services->forwarder);
    g_hash_table_add(services->tasks->flushing, task);
    end_if_flushed(task);
}

static bool send_signal(const struct task *task, const struct attrs *details, GError **error)
{
    int signal = signal_number(attrs_get(details, TASK_SIGNAL) ?: "");

    if (signal && task->stage <= TASK_RUNNING)
        child_signal(&task->child, signal);
    return signal || fail(error, PBSE_UNKSIG, "that is not a signal");
}

static void on_starter_parcel(void *context, const struct parcel *parcel)
{
    const struct task *task = context;

    if (parcel->kind == PARCEL_SIGNAL)
        send_signal(task, &parcel->details, NULL);
    else if (task->flow)
        flow_take(task->flow, parcel);
}

/* For each channel, the task's end of a pipe and the keeper's; or -1. */
struct pipes {
    int theirs[CHANNEL_COUNT];
    int ours[CHANNEL_COUNT];
};

static void pipes_clear(struct pipes *pipes)
{
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        fd_close(pipes->theirs[channel]);
        fd_close(pipes->ours[channel]);
    }
}

typedef struct pipes Pipes;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pipes, pipes_clear)

static bool make_pipes(const struct job *job, const struct attrs *details, struct pipes *pipes,
                       GError **error)
{
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        bool is_input = channel == STDIN_FILENO;
        int ends[2];

        if (!attrs_is_true(details, is_input ? SPAWN_INPUT : SPAWN_OUTPUT))
            continue;
        if (!job_make_pipe(job, ends, is_input, error))
            return false;
        pipes->theirs[channel] = ends[!is_input];
        pipes->ours[channel] = ends[is_input];
    }
    return true;
}

static void connect_pipes(struct task *task, struct pipes *pipes)
{
    for (unsigned channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (pipes->ours[channel] < 0)
            continue;
        if (!task->flow)
            task->flow = flow_new(task->services->loop, task->conduit, end_if_flushed, task);
        (channel == STDIN_FILENO ? flow_add_sink : flow_add_source)(
            task->flow, channel, fd_steal(&pipes->ours[channel]));
    }
}

static GPtrArray *asked_arguments(const struct job *job, const struct attrs *details)
{
    GPtrArray *arguments = g_ptr_array_new();
    const char *command = attrs_get(details, SPAWN_COMMAND);

    if (command) {
        g_ptr_array_add(arguments, job->shell);
        g_ptr_array_add(arguments, "-c");
        g_ptr_array_add(arguments, (char *)command);
    }
    ATTRS_FOREACH (each, details)
        if (text_equal(each.name, SPAWN_ARGUMENT))
            g_ptr_array_add(arguments, (char *)each.value);
    g_ptr_array_add(arguments, NULL);
    return arguments;
}

static struct attrs asked_variables(const struct attrs *details)
{
    struct attrs variables = {0};

    ATTRS_FOREACH (each, details) {
        g_auto(GStrv) pair =
            text_equal(each.name, SPAWN_VARIABLE) ? g_strsplit(each.value, "=", 2) : NULL;

        if (pair && pair[0] && pair[1])
            attrs_append(&variables, pair[0], pair[1]);
    }
    return variables;
}

static bool start_process(struct task *task, const struct attrs *details, const struct pipes *pipes,
                          GError **error)
{
    const struct job *job = task->services->job;
    const struct stream *streams = task->services->streams;
    int64_t slot = attrs_get_number(details, SPAWN_SLOT, -1);
    bool piped = pipes->theirs[STDOUT_FILENO] >= 0;
    g_autoptr(GPtrArray) arguments = asked_arguments(job, details);
    g_auto(Attrs) variables = asked_variables(details);
    g_auto(GStrv) environment = environment_for_task(job, task->id, (unsigned)slot, &variables);
    struct child_plan plan = {
        .program = arguments->pdata[0],
        .arguments = (char **)arguments->pdata,
        .environment = environment,
        .files = {pipes->theirs[STDIN_FILENO],
                  piped ? pipes->theirs[STDOUT_FILENO] : streams_file(streams, STREAM_OUTPUT),
                  piped ? pipes->theirs[STDERR_FILENO] : streams_file(streams, STREAM_ERROR)},
        .in_job_folder = true,
    };

    if (!plan.program || slot < job->layout->first_slots[job->index]
        || slot >= job->layout->first_slots[job->index + 1])
        return fail(error, PBSE_IVALREQ, "a task needs a program, and a slot on this node");
    return child_start(job, &plan, &task->child, error);
}

bool serve_spawn(struct services *services, struct conduit *conduit, const struct parcel *request,
                 GError **error)
{
    static const struct conduit_handlers handlers = {on_starter_parcel, lose_starter};
    const struct job *job = services->job;
    const struct attrs *details = &request->details;
    g_auto(Pipes) pipes = {{-1, -1, -1}, {-1, -1, -1}};
    struct task draft = {
        services,
        task_id_make(job->layout, job->index, services->tasks->started++),
        (unsigned)attrs_get_number(details, SPAWN_PARENT, 0),
        .detached = attrs_is_true(details, SPAWN_DETACHED),
        .conduit = conduit,
    };

    if (g_hash_table_contains(services->tasks->by_id, GUINT_TO_POINTER(draft.id)))
        return fail(error, PBSE_SYSTEM, "the job has used up its task ids on %s", job_node(job));
    if (!make_pipes(job, details, &pipes, error) || !start_process(&draft, details, &pipes, error))
        return false;

    struct task *task = add_task(draft);

    task->start_watch =
        event_new(services->loop, task->child.failure, EV_READ, on_start_known, task);
    event_add(task->start_watch, NULL);
    connect_pipes(task, &pipes);
    conduit_set_handlers(conduit, &handlers, task);
    services->on_new_process(services->context);
    return true;
}

static struct task *task_named(const struct services *services, const struct parcel *request,
                               GError **error)
{
    unsigned id = (unsigned)attrs_get_number(&request->details, TASK_ID, 0);
    struct task *task = g_hash_table_lookup(services->tasks->by_id, GUINT_TO_POINTER(id));

    if (!task)
        fail(error, PBSE_UNKJOBID, "there is no task %u on %s", id, job_node(services->job));
    return task;
}

static void pass_over(void *context, const struct parcel *parcel)
{
}

static void lose_waiter(void *context)
{
    struct waiter *waiter = context;

    waiter->task->waiters = g_list_remove(waiter->task->waiters, waiter);
    g_free(waiter);
}

bool serve_wait(struct services *services, struct conduit *conduit, const struct parcel *request,
                GError **error)
{
    static const struct conduit_handlers handlers = {pass_over, lose_waiter};
    struct task *task = task_named(services, request, error);

    if (task && task->stage == TASK_ENDED) {
        answer_number(conduit, TASK_STATUS, task->status);
    } else if (task) {
        task->waiters = g_list_prepend(
            task->waiters, g_memdup2(&(struct waiter){task, conduit}, sizeof(struct waiter)));
        conduit_set_handlers(conduit, &handlers, task->waiters->data);
    }
    return task != NULL;
}

bool serve_signal(struct services *services, struct conduit *conduit, const struct parcel *request,
                  GError **error)
{
    const struct task *task = task_named(services, request, error);

    if (!task || !send_signal(task, &request->details, error))
        return false;
    conduit_finish(conduit, (struct parcel){0});
    return true;
}

bool serve_parent(struct services *services, struct conduit *conduit, const struct parcel *request,
                  GError **error)
{
    const struct task *task = task_named(services, request, error);

    if (task)
        answer_number(conduit, TASK_ID, task->parent);
    return task != NULL;
}

static void list_task(void *pid, void *task, void *details)
{
    g_autofree char *id = g_strdup_printf("%u", ((struct task *)task)->id);

    attrs_append(details, TASK_ID, id);
}

bool serve_list(struct services *services, struct conduit *conduit, const struct parcel *request,
                GError **error)
{
    g_auto(Attrs) details = {0};

    if (g_hash_table_size(services->tasks->by_pid) > PACKET_LIMIT / 32)
        return fail(error, PBSE_SYSTEM, "there are too many tasks to list");
    g_hash_table_foreach(services->tasks->by_pid, list_task, &details);
    conduit_finish(conduit, (struct parcel){.details = details});
    return true;
}
