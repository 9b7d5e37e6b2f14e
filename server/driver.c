#include "server/driver.h"

#include <signal.h>
#include <time.h>

#include "lib/base/events.h"
#include "lib/base/paths.h"
#include "lib/base/workers.h"
#include "server/requests/relay.h"

/* Alarms are in wall-clock time, which may be set while we sleep. */
#define LONGEST_SLEEP_MS 60000
/* The accounting log is synced so long after a record, so that many share one sync. */
#define LEDGER_SYNC_MS 1000

static int64_t clock_ms(void)
{
    return g_get_real_time() / 1000;
}

static gint64 steady_us(const struct driver *driver)
{
    return g_get_monotonic_time() + driver->steady_base_us;
}

static void read_clocks(const struct driver *driver)
{
    struct world *world = &driver->server->world;

    world->now_ms = clock_ms();
    world->skew_ms = steady_us(driver) / 1000 - world->now_ms;
}

/* The time reveals no change, and is worthless if it waits for a commit. */
static void tell_time(const struct driver *driver, peer_id peer, uint32_t id)
{
    g_autoptr(GBytes) reply =
        reply_encode(MSG_NODE_CLOCK, NULL, &(struct clock_reading){steady_us(driver)});

    peers_reply_now(driver->peers, peer, id, reply);
}

/* Asking the disk is a system call, so once in a turn will do. */
static int64_t room_bytes(struct driver *driver)
{
    if (!driver->knows_room)
        driver->store_room = store_room(driver->store);
    driver->knows_room = true;
    return driver->store_room
         - (int64_t)(driver->server->world.batch->bytes + driver->committing_bytes);
}

static size_t pass_to_core(struct driver *driver, const struct caller *caller,
                           const struct frame *frame)
{
    read_clocks(driver);
    if (caller->kind == PEER_CLIENT && frame->type != MSG_STATUS)
        driver->server->world.room_bytes = room_bytes(driver);

    size_t bytes = server_handle(driver->server, caller, frame);
    g_autoptr(GBytes) reply = g_steal_pointer(&driver->server->world.prompt_reply);

    if (reply)
        peers_reply_now(driver->peers, caller->peer, frame->id, reply);
    /* Each reply to these tells the mom how often to report from now on. */
    if (caller_is_mom(caller)
        && (frame->type == MSG_NODE_REGISTER || frame->type == MSG_NODE_REPORT))
        peers_set_patience(driver->peers, caller->peer, server_node_patience_ms(driver->server));
    if (caller_is_mom(caller) && frame->type == MSG_NODE_RELAY)
        peers_set_patience(driver->peers, caller->peer, 0);
    return bytes;
}

static size_t on_request(void *context, const struct caller *caller, const struct frame *frame)
{
    struct driver *driver = context;
    gint64 began_us = g_get_monotonic_time();
    bool is_for_time = caller_is_mom(caller) && frame->type == MSG_NODE_CLOCK;
    size_t bytes = 0;

    if (is_for_time)
        tell_time(driver, caller->peer, frame->id);
    else
        bytes = pass_to_core(driver, caller, frame);
    measures_note_request(driver->measures, frame->type, began_us, is_for_time);
    return bytes;
}

static void on_packet(void *context, const struct caller *caller, struct reader packet)
{
    const struct driver *driver = context;
    g_autoptr(GBytes) bounce = NULL;

    peers_pass_packet(driver->peers, relay_route(driver->server, caller, packet, &bounce), packet);
    if (bounce)
        peers_pass_packet(driver->peers, caller->peer, reader_of(bounce));
}

static void on_gone(void *context, peer_id peer)
{
    const struct driver *driver = context;

    errands_abandon(driver->delivery.errands, peer);
    read_clocks(driver);
    server_peer_gone(driver->server, peer);
}

static bool is_administrator(void *context, const struct caller *caller)
{
    return caller_role(&((struct driver *)context)->server->config, caller) >= ROLE_OPERATOR;
}

static size_t backlog_of(void *driver, peer_id peer)
{
    return peers_backlog(((struct driver *)driver)->peers, peer);
}

static struct statistics statistics_of(void *context)
{
    const struct driver *driver = context;

    return measures_describe(driver->measures, &driver->server->world.job_counts,
                             peers_count(driver->peers));
}

/* False if more of the batch is left for later. */
static bool deliver_some(struct driver *driver)
{
    if (!delivery_go_on(&driver->delivery))
        return false;
    measures_note_delivery(driver->measures);
    driver->stopping |= driver->delivery.was_last;
    return true;
}

static struct batch *take_batch(const struct driver *driver)
{
    measures_take_batch(driver->measures);
    return world_take_batch(&driver->server->world);
}

static void commit(void *task)
{
    struct driver *driver = task;
    gint64 began_us = g_get_monotonic_time();

    if (!store_commit(driver->store, driver->committing, &driver->commit_error))
        return;
    driver->commit_us = g_get_monotonic_time() - began_us;
    ledger_append(driver->ledger, driver->committing);
    if (driver->syncs_ledger)
        driver->accounts_synced = ledger_sync(driver->ledger, driver->ledger_keep_days);
}

static void mind_ledger(struct driver *driver)
{
    g_autoptr(GPtrArray) keys = g_steal_pointer(&driver->accounts_synced);

    for (guint i = 0; keys && i < keys->len; i++)
        batch_delete(driver->server->world.batch, TABLE_ACCOUNTING, g_bytes_ref(keys->pdata[i]));
    if (!ledger_is_behind(driver->ledger))
        driver->ledger_due_us = 0;
    else if (!driver->ledger_due_us || driver->syncs_ledger)
        driver->ledger_due_us = g_get_monotonic_time() + LEDGER_SYNC_MS * G_TIME_SPAN_MILLISECOND;
}

/* Else a file that is moved away while the server is stopped would get its last records again. */
static void close_ledger(struct driver *driver)
{
    g_autoptr(GPtrArray) keys = ledger_sync(driver->ledger, 0);
    struct batch *batch = batch_new();
    const GArray *unsaid = driver->server->world.batch->writes;

    for (guint i = 0; i < keys->len; i++)
        batch_delete(batch, TABLE_ACCOUNTING, g_bytes_ref(keys->pdata[i]));
    for (guint i = 0; i < unsaid->len; i++) {
        const struct write *write = &g_array_index(unsaid, struct write, i);

        if (write->table == TABLE_ACCOUNTING && write->kind == WRITE_DELETE)
            batch_delete(batch, TABLE_ACCOUNTING, g_bytes_ref(write->key));
    }
    store_commit(driver->store, batch, NULL);
    batch_free(batch);
}

static void after_commit(void *task)
{
    struct driver *driver = task;
    struct batch *batch = g_steal_pointer(&driver->committing);

    turn_note_event(&driver->turn);
    if (batch->writes->len) {
        histogram_add(&driver->measures->commit_us, driver->commit_us);
        histogram_add(&driver->measures->commit_bytes, (int64_t)batch->bytes);
        histogram_add(&driver->measures->commit_writes, batch->writes->len);
    }
    driver->committing_bytes = 0;
    if (!driver->commit_error)
        driver->server->world.first_uncommitted = driver->server->world.open_batch;
    driver->knows_room = false;
    mind_ledger(driver);
    driver->stopping |= driver->commit_error != NULL;
    if (driver->commit_error)
        batch_free(batch);
    else
        driver->delivery.batch = batch;
    /* The replies are not to wait for all the other events that are ready. */
    event_base_loopbreak(driver->turn.loop);
}

static void pass_on_batch(struct driver *driver)
{
    struct world *world = &driver->server->world;

    if (driver->committing || driver->delivery.batch)
        return;
    /* Delivering can close a link, which gives the core something more to say. */
    while (!batch_needs_store(world->batch) && !batch_is_empty(world->batch)) {
        driver->delivery.batch = take_batch(driver);
        if (!deliver_some(driver))
            return;
    }
    /* Some requests change nothing, and want no reply. */
    if (batch_is_empty(world->batch)) {
        measures_take_batch(driver->measures);
        measures_note_delivery(driver->measures);
    }
    driver->syncs_ledger = driver->ledger_due_us && g_get_monotonic_time() >= driver->ledger_due_us;
    if (!batch_needs_store(world->batch) && !driver->syncs_ledger)
        return;
    driver->ledger_keep_days = driver->syncs_ledger
                                 ? config_number(&driver->server->config, "accounting_keep_days", 0)
                                 : 0;
    driver->server->world.first_uncommitted = driver->server->world.open_batch;
    driver->committing = take_batch(driver);
    driver->committing_bytes = driver->committing->bytes;
    workers_run(driver->store_thread, commit, after_commit, driver);
}

static void set_wake_up(struct driver *driver)
{
    const struct world *world = &driver->server->world;
    int64_t next_ms = driver->delivery.batch ? world->now_ms : world_next_alarm_ms(world);

    if (driver->ledger_due_us && !driver->committing)
        next_ms = MIN(next_ms,
                      world->now_ms + (driver->ledger_due_us - g_get_monotonic_time()) / 1000 + 1);
    if (next_ms == INT64_MAX)
        evtimer_del(driver->wake_up);
    else
        timer_start(driver->wake_up, MIN(next_ms - world->now_ms, LONGEST_SLEEP_MS));
}

/* Ending the loop's turn is all that it has to do. */
static void on_wake_up(evutil_socket_t unused, short what, void *context)
{
}

static void on_stop_signal(evutil_socket_t signal, short what, void *context)
{
    ((struct driver *)context)->stopping = true;
}

struct driver *driver_new(struct server *server, struct store *store, const char *home)
{
    g_autofree char *accounting = g_build_filename(home, SERVER_ACCOUNTING, NULL);
    static const struct peer_handlers handlers = {on_request, on_packet, on_gone, is_administrator};
    static const int stop_signals[] = {SIGTERM, SIGINT};
    struct event_base *loop = event_base_new();
    struct driver *driver = g_memdup2(&(struct driver){server, store, {loop}}, sizeof *driver);

    driver->steady_base_us =
        g_get_real_time() + server->world.skew_ms * 1000 - g_get_monotonic_time();
    driver->peers = peers_new(&driver->turn, server->config.server_name, &handlers, driver);
    driver->store_thread = workers_new(loop, 1);
    driver->delivery = (struct delivery){driver->peers, errands_new(loop, driver->peers),
                                         post_new(loop), bell_new(loop)};
    driver->measures = measures_new();
    server->statistics_of = statistics_of;
    server->backlog_of = backlog_of;
    server->driver = driver;
    driver->ledger = ledger_new(accounting);
    store_load(store, TABLE_ACCOUNTING, ledger_recover, driver->ledger, NULL);
    ledger_append(driver->ledger, NULL);
    mind_ledger(driver);
    driver->wake_up = evtimer_new(loop, on_wake_up, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        driver->stop_signals[i] = signal_watch(loop, stop_signals[i], on_stop_signal, driver);
    return driver;
}

static void settle(struct driver *driver)
{
    gint64 began_us = g_get_monotonic_time();

    read_clocks(driver);
    server_settle(driver->server);
    histogram_add(&driver->measures->settle_us, g_get_monotonic_time() - began_us);
}

static gint64 own_cpu_us(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}

static void end_turn(struct driver *driver)
{
    gint64 cpu_us = own_cpu_us();

    histogram_add(&driver->measures->turn_us, g_get_monotonic_time() - driver->turn.began_us);
    histogram_add(&driver->measures->turn_cpu_us, cpu_us - driver->cpu_us);
    driver->cpu_us = cpu_us;
    driver->turn.began_us = 0;
    driver->knows_room = false;
}

bool driver_run(struct driver *driver, GError **error)
{
    driver->cpu_us = own_cpu_us();
    driver->server->world.first_uncommitted = driver->server->world.open_batch;
    while (!driver->stopping) {
        turn_note_event(&driver->turn);
        read_clocks(driver);
        if (driver->delivery.batch)
            deliver_some(driver);
        if (driver->stopping)
            break;
        settle(driver);
        pass_on_batch(driver);
        peers_start_turn(driver->peers, batch_is_empty(driver->server->world.batch));
        set_wake_up(driver);
        end_turn(driver);
        if (!driver->stopping)
            event_base_loop(driver->turn.loop, EVLOOP_ONCE);
    }
    g_clear_pointer(&driver->store_thread, workers_free);
    while (driver->delivery.batch)
        deliver_some(driver);
    if (!driver->commit_error) {
        close_ledger(driver);
        peers_flush(driver->peers);
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&driver->commit_error));
    return false;
}

void driver_free(struct driver *driver)
{
    g_clear_pointer(&driver->store_thread, workers_free);
    errands_free(driver->delivery.errands);
    post_free(driver->delivery.post);
    bell_free(driver->delivery.bell);
    ledger_free(driver->ledger);
    peers_free(driver->peers);
    for (size_t i = 0; i < G_N_ELEMENTS(driver->stop_signals); i++)
        event_free(driver->stop_signals[i]);
    event_free(driver->wake_up);
    measures_free(driver->measures);
    event_base_free(driver->turn.loop);
    g_free(driver);
}
