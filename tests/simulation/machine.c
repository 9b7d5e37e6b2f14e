/* A node. Around the real runs and dialogue, it is what mom/keepers.c and mom/uplink.c are. */
#include "lib/base/error.h"
#include "lib/wire/details.h"
#include "tests/simulation/simulation.h"

#define REPLY_PATIENCE_MS (20 * SECOND_MS)

static struct machine *machine_of_line(struct line *line)
{
    return G_STRUCT_MEMBER_P(line, -G_STRUCT_OFFSET(struct machine, line));
}

static struct folder *folder_of(struct keeping *keeping, const struct node_run *run)
{
    return g_hash_table_lookup(((struct machine *)keeping)->spool, run->name);
}

static bool is_short(struct keeping *keeping, GError **error)
{
    const struct machine *machine = (struct machine *)keeping;

    return true_ms(machine->simulation) < machine->short_until_ms && one_in(machine->simulation, 2)
        && !fail(error, PBSE_SYSTEM, "a shortage");
}

static void free_folder(void *data)
{
    struct folder *folder = data;

    if (folder->keeper)
        keeper_kill(folder->keeper);
    start_order_clear(&folder->order);
    attrs_clear(&folder->result);
    attrs_clear(&folder->end);
    g_free(folder);
}

static bool spool(struct keeping *keeping, const struct node_run *run,
                  const struct start_order *order, GError **error)
{
    if (is_short(keeping, error))
        return false;

    struct folder *folder = g_new0(struct folder, 1);
    g_autoptr(GBytes) bytes = codec_encode(CODEC(start_order), order);

    g_hash_table_insert(((struct machine *)keeping)->spool, g_strdup(run->name), folder);
    return codec_decode(bytes, CODEC(start_order), &folder->order);
}

static enum finding look(struct keeping *keeping, struct node_run *run, struct attrs *result,
                         GError **error)
{
    const struct folder *folder = folder_of(keeping, run);

    if (is_short(keeping, error))
        return CANNOT_LOOK;
    if (folder->keeper) {
        keeper_connect(folder->keeper, run);
        return FOUND_KEEPER;
    }
    *result = attrs_copy(&folder->end);
    return result->size ? FOUND_END : FOUND_NOTHING;
}

static bool start_keeper(struct keeping *keeping, struct node_run *run, GError **error)
{
    if (is_short(keeping, error))
        return false;
    keeper_connect(keeper_start((struct machine *)keeping, folder_of(keeping, run)), run);
    return true;
}

static bool has_started(struct keeping *keeping, const struct node_run *run)
{
    const struct folder *folder = folder_of(keeping, run);

    return folder && folder->started;
}

static void tell(struct keeping *keeping, const struct node_run *run, enum message_type type,
                 const struct run_note *order)
{
    struct machine *machine = (struct machine *)keeping;
    struct keeper *keeper = run->keeper;
    g_autoptr(GBytes) payload = codec_encode(CODEC(attrs), &order->details);

    if (type == MSG_ORDER_CLOCK)
        keeper->clock = machine->runs.clock;
    if (machine->simulation->sabotage != DROP_NEW_TURNS || type != MSG_ORDER_TURNS
        || keeper->is_first || attrs_get(&order->details, DETAIL_QUESTION))
        pipe_send(&keeper->inbox, type, 0, payload, pick(machine->simulation, 0, 1));
}

static void remove_run(struct keeping *keeping, struct node_run *run)
{
    if (run->keeper)
        keeper_disconnect(run->keeper);
    g_hash_table_remove(((struct machine *)keeping)->spool, run->name);
}

gint64 machine_clock_us(const struct machine *machine)
{
    return (true_ms(machine->simulation) + machine->clock_offset_ms) * 1000;
}

static gint64 read_clock(struct line *line)
{
    return machine_clock_us(machine_of_line(line));
}

static struct attrs read_status(struct line *line)
{
    struct attrs status = {0};

    attrs_set_number(&status, "ncpus", machine_of_line(line)->cpus);
    attrs_set(&status, "physmem", "4gb");
    return status;
}

static void send_frame(struct line *line, enum message_type type, uint32_t id, GBytes *payload)
{
    struct connection *connection = machine_of_line(line)->connection;

    connection_send(connection, &connection->up, type, id, payload);
}

static void remind(struct line *line, enum reminder reminder, int64_t delay_ms)
{
    timer_set(&machine_of_line(line)->reminders[reminder], delay_ms);
}

static void on_report_due(void *machine)
{
    dialogue_remind(((struct machine *)machine)->dialogue, REMIND_REPORT);
}

static void on_clock_due(void *machine)
{
    dialogue_remind(((struct machine *)machine)->dialogue, REMIND_CLOCK);
}

static void on_terms(struct line *line, bool is_first, int64_t interval_ms)
{
    timer_set(&machine_of_line(line)->patience, interval_ms + REPLY_PATIENCE_MS);
}

static void drop_link(struct machine *machine)
{
    g_clear_pointer(&machine->dialogue, dialogue_close);
    g_clear_pointer(&machine->connection, connection_hang_up);
    timer_stop(&machine->patience);
    for (enum reminder reminder = 0; reminder < REMINDER_COUNT; reminder++)
        timer_stop(&machine->reminders[reminder]);
}

static void hang_up(void *owner)
{
    struct machine *machine = owner;

    drop_link(machine);
    timer_set(&machine->redial, pick(machine->simulation, 10, 3 * SECOND_MS));
}

static void on_frame(void *owner, const struct frame *frame)
{
    struct machine *machine = owner;
    g_autoptr(GError) error = NULL;

    if (frame->type && dialogue_hear(machine->dialogue, frame, &error))
        return;
    note(machine->simulation, "%s loses its link: %s", machine->name,
         error ? error->message : "it is closed");
    hang_up(machine);
}

static void on_redial(void *owner)
{
    struct machine *machine = owner;

    machine->connection = connection_dial(machine->simulation, PEER_NODE, on_frame, machine);
    if (!machine->connection) {
        hang_up(machine);
        return;
    }
    note(machine->simulation, "%s has connection %d", machine->name,
         (int)machine->connection->caller.peer);
    machine->connection->down.timer.stalled_until_ms = &machine->stalled_until_ms;
    machine->dialogue = dialogue_open(&machine->runs, &machine->line);
    timer_set(&machine->patience, REPLY_PATIENCE_MS);
}

static void on_news(void *owner, const struct node_run *run)
{
    struct machine *machine = owner;

    if (run->out_of_reach)
        timer_set(&machine->look_again, SECOND_MS);
    else if (machine->dialogue)
        dialogue_tell_news(machine->dialogue, run);
}

static void on_look_again(void *owner)
{
    struct machine *machine = owner;

    if (machine->connection)
        hang_up(machine);
    if (!runs_adopt(&machine->runs))
        timer_set(&machine->look_again, SECOND_MS);
}

static void on_start(void *owner)
{
    struct machine *machine = owner;
    GHashTableIter each;
    struct folder *folder;

    note(machine->simulation, "the mom of %s starts", machine->name);
    machine->has_mom = true;
    runs_init(&machine->runs, &machine->keeping, machine->name, machine->boot_id);
    machine->runs.on_news = on_news;
    machine->runs.context = machine;
    g_hash_table_iter_init(&each, machine->spool);
    while (g_hash_table_iter_next(&each, NULL, (void **)&folder))
        runs_add(&machine->runs, &folder->order);
    runs_adopt(&machine->runs);
    timer_set(&machine->redial, 0);
}

static void disconnect_keeper(void *name, void *run, void *unused)
{
    if (((struct node_run *)run)->keeper)
        keeper_disconnect(((struct node_run *)run)->keeper);
}

void machine_kill_mom(struct machine *machine)
{
    struct simulation *simulation = machine->simulation;

    timer_set(&machine->start, pick(simulation, 10, one_in(simulation, 4) ? 30 * SECOND_MS : 2000));
    if (!machine->has_mom)
        return;
    if (machine->connection && !machine->connection->is_cut)
        pipe_break(&machine->connection->up);
    drop_link(machine);
    timer_stop(&machine->redial);
    timer_stop(&machine->look_again);
    g_hash_table_foreach(machine->runs.by_name, disconnect_keeper, NULL);
    runs_clear(&machine->runs);
    machine->has_mom = false;
    machine->stalled_until_ms = 0;
}

/* Any file that was not synced may be gone. */
static gboolean lose_files(void *name, void *data, void *context)
{
    struct folder *folder = data;
    struct simulation *simulation = context;

    if (folder->keeper)
        keeper_kill(folder->keeper);
    if (folder->synced_at_ms && folder->synced_at_ms <= true_ms(simulation))
        return FALSE;
    users_task(simulation->users, &folder->order)->is_disturbed = true;
    folder->started &= !one_in(simulation, 3);
    if (one_in(simulation, 2))
        attrs_clear(&folder->end);
    if (one_in(simulation, 3))
        attrs_clear(&folder->result);
    return one_in(simulation, 3);
}

static void boot(struct machine *machine)
{
    machine->boots += machine->simulation->sabotage != KEEP_BOOT_ID;
    g_snprintf(machine->boot_id, sizeof machine->boot_id, "%s/%d", machine->name, machine->boots);
    machine->clock_offset_ms = pick(machine->simulation, 1, 1000000) - true_ms(machine->simulation);
}

void machine_reboot(struct machine *machine)
{
    if (machine->connection)
        connection_cut(machine->connection);
    machine_kill_mom(machine);
    g_hash_table_foreach_remove(machine->spool, lose_files, machine->simulation);
    boot(machine);
}

bool machine_is_in_touch(const struct machine *machine)
{
    const struct connection *connection = machine->connection;

    return connection && machine->runs.heard_us && !connection->is_cut && connection->up.owner
        && !pipe_has_orders(&connection->down) && !machine->look_again.alarm.place
        && machine->stalled_until_ms <= true_ms(machine->simulation);
}

static struct timer moms_timer(struct machine *machine, void (*ring)(void *owner))
{
    struct timer timer = timer_new(machine->simulation, ring, machine);

    timer.stalled_until_ms = &machine->stalled_until_ms;
    return timer;
}

struct machine *machine_new(struct simulation *simulation, guint index)
{
    struct machine *machine = keep(simulation, sizeof *machine);

    *machine = (struct machine){
        {spool, look, start_keeper, has_started, tell, remove_run},
        {read_clock, read_status, send_frame, remind, on_terms},
        simulation,
        {'n', (char)('1' + index)},
        (int)pick(simulation, 2, 4),
        .spool = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_folder),
    };
    machine->start = moms_timer(machine, on_start);
    machine->redial = moms_timer(machine, on_redial);
    machine->patience = moms_timer(machine, hang_up);
    machine->look_again = moms_timer(machine, on_look_again);
    machine->reminders[REMIND_REPORT] = moms_timer(machine, on_report_due);
    machine->reminders[REMIND_CLOCK] = moms_timer(machine, on_clock_due);
    boot(machine);
    timer_set(&machine->start, pick(simulation, 0, 100));
    return machine;
}

void machine_free(struct machine *machine)
{
    machine_kill_mom(machine);
    g_hash_table_unref(machine->spool);
}
