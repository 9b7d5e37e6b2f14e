/* The users: what they ask for, and their commands, which retry until they are answered. */
#include <inttypes.h>

#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "tests/simulation/simulation.h"

#define MOST_SUBMISSIONS 12
#define PATIENCE_MS (10 * SECOND_MS)

struct command {
    struct users *users;
    enum message_type type;
    GBytes *payload;
    struct submission *submission; /* if it makes one */
    struct connection *connection;
    struct timer retry;
};

static void on_reply(void *owner, const struct frame *frame)
{
    struct command *command = owner;
    struct submission *submission = command->submission;
    struct simulation *simulation = command->users->simulation;
    g_auto(submit_result) result = {0};
    g_autoptr(GError) error = NULL;

    g_clear_pointer(&command->connection, connection_hang_up);
    if (!frame->type) {
        timer_set(&command->retry, pick(simulation, 1, 500));
        return;
    }
    timer_stop(&command->retry);
    command->users->unanswered--;
    if (!reply_decode(command->type, frame->payload, NULL, submission ? &result : NULL, &error)) {
        note(simulation, "a %s is refused: %s", message_form(command->type)->name, error->message);
        if (submission && !submission->parent)
            breach(simulation, "a job is refused: %s", error->message);
    } else if (submission) {
        note(simulation, "%s is acknowledged", result.job_id);
        submission->number = g_ascii_strtoull(result.job_id, NULL, 10);
        submission->acknowledged = true;
        simulation->happenings[JOBS] += MAX(submission->task_count, 1);
    }
}

static void try(void *owner)
{
    struct command *command = owner;

    g_clear_pointer(&command->connection, connection_hang_up);
    command->connection =
        connection_dial(command->users->simulation, PEER_CLIENT, on_reply, command);
    timer_set(&command->retry, command->connection ? PATIENCE_MS : SECOND_MS);
    if (command->connection)
        connection_send(command->connection, &command->connection->up, command->type, 1,
                        command->payload);
}

static void send_command(struct users *users, enum message_type type, const void *arguments,
                         struct submission *submission)
{
    struct simulation *simulation = users->simulation;
    struct command *command = keep(simulation, sizeof *command);
    g_autofree char *token = g_strdup_printf("token %u", users->requests->len);

    *command = (struct command){
        users, type,
        message_encode(type, simulation->sabotage == RETRY_WITHOUT_TOKEN ? "" : token, arguments,
                       NULL),
        submission, .retry = timer_new(simulation, try, command)};
    g_ptr_array_add(users->requests, command);
    users->unanswered++;
    try(command);
}

static char *id_of(const struct submission *submission)
{
    return g_strdup_printf("%" PRIu64 "%s.head", submission->number,
                           submission->task_count ? "[]" : "");
}

static struct submission *any_submission(const struct users *users)
{
    guint count = users->submissions->len;
    struct submission *submission =
        count ? users->submissions->pdata[count - 1 - pick(users->simulation, 0, MIN(count - 1, 4))]
              : NULL;

    return submission && submission->acknowledged ? submission : NULL;
}

static void ask_for_size(struct simulation *simulation, struct attrs *attributes)
{
    int64_t nodes = pick(simulation, 1, simulation->machine_count);

    if (one_in(simulation, 4))
        attrs_set_number(attributes, "Resource_List.procs", pick(simulation, 1, 2 * nodes));
    else
        attrs_setf(attributes, "Resource_List.nodes", "%" PRId64 ":ppn=%" PRId64, nodes,
                   pick(simulation, 1, 2));
    if (one_in(simulation, 2))
        attrs_set_number(attributes, "Resource_List.walltime", pick(simulation, 600, 6000));
}

static void ask_for_parent(const struct users *users, struct submission *submission,
                           struct attrs *attributes)
{
    submission->parent = any_submission(users);
    submission->needs_success = one_in(users->simulation, 2);
    if (!submission->parent)
        return;

    g_autofree char *id = id_of(submission->parent);

    attrs_setf(attributes, "depend", "after%s%s:%s", submission->needs_success ? "ok" : "any",
               submission->parent->task_count ? "array" : "", id);
}

static struct submission *invent(struct users *users)
{
    struct simulation *simulation = users->simulation;
    struct submission *submission = keep(simulation, sizeof *submission);

    submission->rerunnable = !one_in(simulation, 3);
    submission->task_count = one_in(simulation, 5) ? (guint)pick(simulation, 2, 4) : 0;
    submission->slot_limit = submission->task_count ? (guint)pick(simulation, 0, 2) : 0;
    submission->tasks = keep(simulation, MAX(submission->task_count, 1) * sizeof(struct task));
    for (guint i = 0; i < MAX(submission->task_count, 1); i++) {
        struct task *task = &submission->tasks[i];

        task->submission = submission;
        task->length_ms = pick(simulation, 1, one_in(simulation, 2) ? 100 : 15 * SECOND_MS);
        task->exit_status = one_in(simulation, 5) ? 3 : 0;
    }
    g_ptr_array_add(users->submissions, submission);
    return submission;
}

static void submit(struct users *users)
{
    g_auto(Attrs) attributes = {0};
    char *queue = one_in(users->simulation, 2) ? "batch" : "shared";

    attrs_setf(&attributes, "Job_Name", "j%u", users->submissions->len);

    struct submission *submission = invent(users);

    ask_for_size(users->simulation, &attributes);
    attrs_set(&attributes, "Rerunable", submission->rerunnable ? "True" : "False");
    if (submission->task_count)
        attrs_setf(&attributes, "job_array_request", submission->slot_limit ? "0-%u%%%u" : "0-%u",
                   submission->task_count - 1, submission->slot_limit);
    if (one_in(users->simulation, 4))
        ask_for_parent(users, submission, &attributes);
    note(users->simulation, "qsub -q %s", queue);
    ATTRS_FOREACH (each, &attributes)
        note(users->simulation, "    %s = %s", each.name, each.value);
    send_command(users, MSG_SUBMIT, &(struct submit_args){queue, attributes, .script = {4, "true"}},
                 submission);
}

static void send_wish(struct users *users, enum message_type type,
                      const struct submission *submission, const char *option, const char *value)
{
    g_autofree char *id = id_of(submission);
    g_auto(Attrs) options = {0};

    if (option)
        attrs_set(&options, option, value);
    note(users->simulation, "%s %s %s", message_form(type)->name, id, value ?: "");
    send_command(users, type, &(struct job_args){id, options}, NULL);
}

static void change_job(struct users *users)
{
    static const struct wish {
        enum message_type type;
        const char *option;
        const char *value;
    } wishes[] = {
        {MSG_DELETE},
        {MSG_DELETE, OPTION_RANGE, "1-2"},
        {MSG_RERUN},
        {MSG_HOLD, OPTION_HOLDS, "u"},
        {MSG_RELEASE, OPTION_HOLDS, "u"},
        {MSG_SIGNAL, OPTION_SIGNAL, "suspend"},
        {MSG_SIGNAL, OPTION_SIGNAL, "resume"},
    };
    const struct wish *wish = &wishes[pick(users->simulation, 0, G_N_ELEMENTS(wishes) - 1)];
    struct submission *submission = any_submission(users);

    if (!submission)
        return;
    submission->deleted |= wish->type == MSG_DELETE;
    for (guint i = 0; wish->type == MSG_RERUN && i < MAX(submission->task_count, 1); i++)
        submission->tasks[i].is_disturbed = true;
    send_wish(users, wish->type, submission, wish->option, wish->value);
}

static void change_gangs(struct users *users)
{
    static struct change changes[] = {
        {"gang_slice", CHANGE_SET, "0.1"}, {"gang_slice", CHANGE_SET, "0.7"},
        {"gang_slice", CHANGE_SET, "2"},   {"gang_rows", CHANGE_SET, "2"},
        {"gang_rows", CHANGE_SET, "5"},
    };
    struct change *change = &changes[pick(users->simulation, 0, G_N_ELEMENTS(changes) - 1)];

    note(users->simulation, "set server %s = %s", change->name, change->value);
    send_command(users, MSG_MANAGE,
                 &(struct manage_args){MANAGE_SET, OBJECT_SERVER, "", {1, change}}, NULL);
}

void users_act(struct users *users)
{
    int64_t choice = pick(users->simulation, 1, 10);

    if (choice <= 6 && users->submissions->len < MOST_SUBMISSIONS)
        submit(users);
    else if (choice == 7)
        change_gangs(users);
    else if (choice > 7)
        change_job(users);
}

void users_release_all(struct users *users)
{
    const struct server *server = users->simulation->head->server;

    for (guint i = 0; server && i < users->submissions->len; i++) {
        const struct submission *submission = users->submissions->pdata[i];
        bool is_held = false;
        bool is_suspended = false;

        EACH_PART (job, &server->jobs, submission->number, 0) {
            is_held |= job->state == JOB_HELD || job->state == JOB_ARRAY;
            is_suspended |= job->state == JOB_SUSPENDED;
        }
        if (submission->acknowledged && is_held)
            send_wish(users, MSG_RELEASE, submission, OPTION_HOLDS, "u");
        if (submission->acknowledged && is_suspended)
            send_wish(users, MSG_SIGNAL, submission, OPTION_SIGNAL, "resume");
    }
}

/* A job's name has its place among the submissions. */
static struct task *tasks_of(const struct users *users, const struct attrs *job)
{
    guint64 place = g_ascii_strtoull(attrs_get(job, "Job_Name") + 1, NULL, 10);

    return ((struct submission *)users->submissions->pdata[place])->tasks;
}

struct task *users_task(const struct users *users, const struct start_order *order)
{
    const char *index = strchr(order->run.job_id, '[');

    return tasks_of(users, &order->job) + (index ? g_ascii_strtoull(index + 1, NULL, 10) : 0);
}

struct task *users_task_of_job(const struct users *users, const struct job *job)
{
    return tasks_of(users, &job->attributes) + (job->key.part ? job_key_index(job->key) : 0);
}

struct users *users_new(struct simulation *simulation)
{
    struct users *users = keep(simulation, sizeof *users);

    *users = (struct users){simulation, g_ptr_array_new(), g_ptr_array_new()};
    return users;
}

void users_free(struct users *users)
{
    for (guint i = 0; i < users->requests->len; i++)
        g_bytes_unref(((struct command *)users->requests->pdata[i])->payload);
    g_ptr_array_unref(users->requests);
    g_ptr_array_unref(users->submissions);
}
