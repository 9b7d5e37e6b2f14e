/* The server's host. It drives the core as server/driver.c does, in steps that a crash can part. */
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/text.h"
#include "tests/simulation/simulation.h"

#define INCARNATION 1
/* A midnight in UTC, so that the accounting log often changes its file. */
#define MIDNIGHT_MS INT64_C(1799971200000)

static char *accounts_path(const struct head *head, const char *name)
{
    return g_build_filename(head->simulation->folder, "accounting", name, NULL);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GStrv account_files(const struct head *head)
{
    g_autofree char *path = accounts_path(head, NULL);
    g_auto(Fd) folder = open_folder_at(AT_FDCWD, path);
    GStrv names = list_folder(folder);

    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

static void read_clocks(const struct head *head)
{
    head->server->world.now_ms = true_ms(head->simulation) + head->day_offset_ms;
    head->server->world.skew_ms = head->steady_offset_ms - head->day_offset_ms;
}

static void close_connection(const struct head *head, struct connection *connection)
{
    if (!connection->up.owner)
        return;
    pipe_close(&connection->up);
    timer_stop(&connection->server_patience);
    connection_send(connection, &connection->down, 0, 0, NULL);
    server_peer_gone(head->server, connection->caller.peer);
}

static void deliver(const struct head *head, struct batch *batch)
{
    struct simulation *simulation = head->simulation;

    for (guint i = 0; i < batch->log->len; i++)
        note(simulation, "server: %s", (const char *)batch->log->pdata[i]);
    for (guint i = 0; i < batch->messages->len; i++) {
        const struct outgoing *message = &g_array_index(batch->messages, struct outgoing, i);
        struct connection *connection =
            message->peer ? simulation->connections->pdata[message->peer - 1] : NULL;
        g_autoptr(GBytes) payload = message->type ? outgoing_payload(message) : NULL;

        if (connection && !message->type)
            close_connection(head, connection);
        else if (connection && connection->up.owner && payload)
            connection_send(connection, &connection->down, message->type, message->id, payload);
    }
    batch_run_sequels(batch);
    batch_free(batch);
}

/* A run may be given up if its node has been silent for its whole lease, or has been restarted. */
static gboolean excuse_runs(void *name, void *data, void *context)
{
    const struct node *node = data;
    const struct head *head = context;
    const struct server *server = head->server;
    const struct machine *machine = head->simulation->machines[node->name[1] - '1'];
    int64_t silent_ms = MIN(world_steady_ms(&server->world) - node->heard_ms,
                            true_ms(head->simulation) - head->started_ms);

    for (guint i = 0; i < node->shares->len; i++) {
        const struct share *share = node->shares->pdata[i];
        const struct job *job = jobs_by_key(&server->jobs, share->job);
        struct task *task = users_task_of_job(head->simulation->users, job);
        bool is_over = silent_ms >= attrs_get_number(&job->notes, NOTE_LEASE, INT64_MAX);

        head->simulation->happenings[LEASES_LOST] += is_over && !task->is_disturbed;
        task->is_disturbed |= is_over || !text_equal(share->boot_id, machine->boot_id);
    }
    return FALSE;
}

static void turn(void *owner)
{
    struct head *head = owner;
    struct world *world = &head->server->world;

    read_clocks(head);
    if (world_next_alarm_ms(world) <= world->now_ms)
        g_tree_foreach(head->server->nodes.by_name, excuse_runs, head);
    server_settle(head->server);
    while (!head->committing && !batch_needs_store(world->batch) && !batch_is_empty(world->batch))
        deliver(head, world_take_batch(world));
    if (!head->committing && batch_needs_store(world->batch)) {
        head->committing = world_take_batch(world);
        timer_set(&head->commit,
                  pick(head->simulation, 1, one_in(head->simulation, 30) ? 300 : 10));
    }
    if (world_next_alarm_ms(world) < INT64_MAX)
        timer_set(&head->wake_up, world_next_alarm_ms(world) - world->now_ms);
}

static bool crashes_at(struct head *head, enum crash_point point, enum happening happening)
{
    if (head->crash_point != point)
        return false;
    head->simulation->happenings[happening]++;
    head_crash(head, one_in(head->simulation, 4));
    return true;
}

static void speak_early(const struct head *head)
{
    const GArray *messages = head->committing->messages;

    for (guint i = 0; i < messages->len && !head->committing->reads->len; i++) {
        const struct outgoing *message = &g_array_index(messages, struct outgoing, i);
        struct connection *connection = message->peer && message->type
                                          ? head->simulation->connections->pdata[message->peer - 1]
                                          : NULL;
        g_autoptr(GBytes) payload = connection ? outgoing_payload(message) : NULL;

        if (payload)
            pipe_send(&connection->down, message->type, message->id, payload, 0);
    }
}

static void on_commit(void *owner)
{
    struct head *head = owner;
    g_autoptr(GError) error = NULL;

    if (head->simulation->sabotage == SPEAK_BEFORE_COMMIT)
        speak_early(head);
    if (crashes_at(head, CRASH_BEFORE_COMMIT, CRASHES_BEFORE_COMMIT))
        return;
    if (!store_commit(head->simulation->store, head->committing, &error))
        breach(head->simulation, "%s", error->message);
    if (crashes_at(head, CRASH_AFTER_COMMIT, CRASHES_AFTER_COMMIT))
        return;
    ledger_append(head->ledger, head->committing);
    if (crashes_at(head, CRASH_AFTER_APPEND, CRASHES_AFTER_COMMIT))
        return;
    if (ledger_is_behind(head->ledger) && !head->ledger_sync.alarm.place)
        timer_set(&head->ledger_sync, 3 * SECOND_MS);
    timer_set(&head->delivery, pick(head->simulation, 0, 1));
}

static void on_delivery(void *owner)
{
    struct head *head = owner;

    read_clocks(head);
    deliver(head, g_steal_pointer(&head->committing));
    turn(head);
}

static off_t size_of(const struct head *head, const char *name)
{
    g_autofree char *path = accounts_path(head, name);
    struct stat status;

    return stat(path, &status) == 0 ? status.st_size : 0;
}

static void on_ledger_sync(void *owner)
{
    struct head *head = owner;
    g_autoptr(GPtrArray) keys = ledger_sync(head->ledger, 0);
    g_auto(GStrv) names = account_files(head);

    for (char **name = names; *name; name++)
        attrs_set_number(&head->synced_sizes, *name, size_of(head, *name));
    for (guint i = 0; i < keys->len; i++)
        batch_delete(head->server->world.batch, TABLE_ACCOUNTING, g_bytes_ref(keys->pdata[i]));
    turn(head);
}

static void lose_unsynced_accounts(const struct head *head)
{
    g_auto(GStrv) names = account_files(head);

    for (char **name = names; *name; name++) {
        g_autofree char *path = accounts_path(head, *name);
        int64_t size = pick(head->simulation, attrs_get_number(&head->synced_sizes, *name, 0),
                            size_of(head, *name));

        if (truncate(path, size) < 0)
            breach(head->simulation, "cannot truncate %s", path);
    }
}

/* As if the shares in the jobs' records were not booked again. */
static gboolean forget_bookings(void *name, void *data, void *unused)
{
    struct node *node = data;

    for (guint i = 0; i < node->shares->len; i++) {
        struct share *share = node->shares->pdata[i];

        if (!share->time_shared) {
            share->amounts.of[METRIC_CPUS] = 0;
            g_array_set_size(share->cpus, 0);
        }
    }
    return FALSE;
}

static void on_boot(void *owner)
{
    struct head *head = owner;
    struct simulation *simulation = head->simulation;
    g_autofree char *accounts = accounts_path(head, NULL);
    g_autoptr(GError) error = NULL;

    note(simulation, "the server starts");
    head->server = server_new(INCARNATION, true_ms(simulation) + head->day_offset_ms);
    for (enum table table = FIRST_LOADED_TABLE; !error && table <= LAST_LOADED_TABLE; table++)
        store_load(simulation->store, table, server_load, head->server, &error);
    if (error)
        breach(simulation, "%s", error->message);
    if (simulation->sabotage == FORGET_BOOKINGS)
        g_tree_foreach(head->server->nodes.by_name, forget_bookings, NULL);

    int64_t steady_offset_ms = world_steady_ms(&head->server->world) - true_ms(simulation);

    if (steady_offset_ms != head->steady_offset_ms)
        head->steady_since_ms = true_ms(simulation);
    head->steady_offset_ms = steady_offset_ms;
    head->started_ms = true_ms(simulation);
    head->ledger = ledger_new(accounts);
    store_load(simulation->store, TABLE_ACCOUNTING, ledger_recover, head->ledger, NULL);
    ledger_append(head->ledger, NULL);
    timer_set(&head->ledger_sync, SECOND_MS);
    turn(head);
}

static void stop_server(struct head *head)
{
    struct timer *timers[] = {&head->wake_up, &head->commit, &head->delivery, &head->ledger_sync};

    for (size_t i = 0; i < G_N_ELEMENTS(timers); i++)
        timer_stop(timers[i]);
    g_clear_pointer(&head->committing, batch_free);
    g_clear_pointer(&head->server, server_free);
    g_clear_pointer(&head->ledger, ledger_free);
}

void head_crash(struct head *head, bool with_host)
{
    struct simulation *simulation = head->simulation;

    if (!head->server)
        return;
    note(simulation, with_host ? "the server's host crashes" : "the server crashes");
    simulation->happenings[SERVER_CRASHES]++;
    head->crash_point = CRASH_NEVER;
    if (simulation->sabotage == REWRITE_ACCOUNTS && head->committing)
        ledger_append(head->ledger, head->committing);
    stop_server(head);
    if (with_host)
        lose_unsynced_accounts(head);
    for (guint i = 0; i < simulation->connections->len; i++) {
        struct connection *connection = simulation->connections->pdata[i];

        if (connection->up.owner && with_host)
            connection_cut(connection);
        if (connection->up.owner && !connection->is_cut)
            pipe_break(&connection->down);
        pipe_close(&connection->up);
        timer_stop(&connection->server_patience);
    }
    timer_set(&head->boot, pick(simulation, 10, one_in(simulation, 5) ? 20 * SECOND_MS : 1000));
}

void head_set_clock(struct head *head, int64_t by_ms)
{
    head->day_offset_ms += by_ms;
    if (head->server)
        turn(head);
}

void head_lose_patience(void *data)
{
    struct connection *connection = data;
    struct head *head = connection->up.timer.simulation->head;

    read_clocks(head);
    close_connection(head, connection);
    turn(head);
}

void head_hear(void *data, const struct frame *frame)
{
    struct connection *connection = data;
    struct head *head = connection->up.timer.simulation->head;

    if (!frame->type) {
        head_lose_patience(connection);
        return;
    }
    read_clocks(head);
    if (connection->caller.kind == PEER_NODE)
        timer_set(&connection->server_patience, server_node_patience_ms(head->server));
    if (frame->type == MSG_NODE_CLOCK) {
        g_autoptr(GBytes) reply =
            reply_encode(frame->type, NULL,
                         &(struct clock_reading){world_steady_ms(&head->server->world) * 1000});

        connection_send(connection, &connection->down, MSG_REPLY, frame->id, reply);
        return;
    }
    if (frame->type == MSG_NODE_REGISTER)
        g_tree_foreach(head->server->nodes.by_name, excuse_runs, head);
    server_handle(head->server, &connection->caller, frame);
    turn(head);
}

static bool note_for_deletion(void *batch, enum table table, GBytes *key, GBytes *value,
                              GError **error)
{
    batch_delete(batch, table, g_bytes_new(g_bytes_get_data(key, NULL), g_bytes_get_size(key)));
    return true;
}

/* Making a new store would take longer than most seeds do. */
static void empty_store(const struct head *head)
{
    g_autofree char *accounts = accounts_path(head, NULL);
    struct batch *batch = batch_new();

    for (enum table table = TABLE_META + 1; table < TABLE_COUNT; table++)
        store_load(head->simulation->store, table, note_for_deletion, batch, NULL);
    config_write_first(batch, "head", 0);
    store_commit(head->simulation->store, batch, NULL);
    batch_free(batch);
    remove_tree_at(AT_FDCWD, accounts);
}

struct head *head_new(struct simulation *simulation)
{
    struct head *head = keep(simulation, sizeof *head);

    *head = (struct head){
        simulation,
        .day_offset_ms = MIDNIGHT_MS - pick(simulation, 0, 200 * SECOND_MS),
        .wake_up = timer_new(simulation, turn, head),
        .commit = timer_new(simulation, on_commit, head),
        .delivery = timer_new(simulation, on_delivery, head),
        .ledger_sync = timer_new(simulation, on_ledger_sync, head),
        .boot = timer_new(simulation, on_boot, head),
    };
    empty_store(head);
    on_boot(head);
    return head;
}

void head_free(struct head *head)
{
    stop_server(head);
    attrs_clear(&head->synced_sizes);
}

bool head_is_quiet(const struct head *head)
{
    return head->server && !head->committing && batch_is_empty(head->server->world.batch);
}

/* A read of the jobs looks in the history too. */
bool head_has_job(const struct head *head, uint64_t number, bool *for_good)
{
    if (jobs_by_key(&head->server->jobs, (struct job_key){number}))
        return true;

    struct batch *batch = batch_new();
    const struct read *kept = batch_read(batch, TABLE_JOBS, key_from_number(number));
    const struct read *past = batch_read(batch, TABLE_HISTORY, key_from_number(number));
    bool found = store_commit(head->simulation->store, batch, NULL) && kept->value;

    *for_good = past->value != NULL;
    batch_free(batch);
    return found;
}

GStrv head_accounts(const struct head *head)
{
    g_auto(GStrv) names = account_files(head);
    g_autoptr(GString) all = g_string_new(NULL);

    for (char **name = names; *name; name++) {
        g_autofree char *path = accounts_path(head, *name);
        g_autofree char *text = read_text_at(AT_FDCWD, path);

        g_string_append(all, text);
    }
    return g_strsplit(g_strchomp(all->str), "\n", -1);
}
