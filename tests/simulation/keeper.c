#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "lib/model/job_id.h"
#include "lib/wire/details.h"
#include "mom/protocol/verdict.h"
#include "tests/simulation/simulation.h"

#define START_PATIENCE_MS (60 * SECOND_MS)
#define SISTERS_PATIENCE_MS (30 * SECOND_MS)
#define SYNC_MS 150

static struct simulation *simulation_of(const struct keeper *keeper)
{
    return keeper->machine->simulation;
}

static void enter(struct keeper *keeper, enum phase phase, int64_t for_ms)
{
    static const char *const names[] = {"setting up", "awaiting its start",   "running",
                                        "killing",    "awaiting its sisters", "cleaning up"};

    note(simulation_of(keeper), "%s: run %u of %s is %s", keeper->machine->name,
         keeper->folder->order.run.number, keeper->folder->order.run.job_id, names[phase]);
    keeper->phase = phase;
    timer_stop(&keeper->timer);
    if (for_ms)
        timer_set(&keeper->timer, for_ms);
}

static void tell_mom(struct keeper *keeper)
{
    g_autoptr(GBytes) payload = codec_encode(CODEC(attrs), &keeper->progress);

    if (keeper->run && keeper->progress.size)
        pipe_send(&keeper->outbox, MSG_RUN_PROGRESS, 0, payload, pick(simulation_of(keeper), 0, 1));
}

static bool has_lease(const struct keeper *keeper)
{
    return !keeper->lease_ms || machine_clock_us(keeper->machine) < keeper->lease_until_us
        || simulation_of(keeper)->sabotage == IGNORE_LEASE;
}

bool keeper_is_at_work(const struct keeper *keeper)
{
    return keeper->phase == RUNNING && has_lease(keeper);
}

static void clean_up(struct keeper *keeper)
{
    struct simulation *simulation = simulation_of(keeper);
    bool lingers = (keeper->is_first && keeper->has_sisters) || one_in(simulation, 3);

    if (lingers) {
        attrs_clear(&keeper->folder->result);
        keeper->folder->result = attrs_copy(&keeper->result);
        attrs_set(&keeper->progress, DETAIL_EXITING, "True");
        tell_mom(keeper);
    }
    if (keeper->is_first && keeper->has_sisters && !keeper->concluded)
        enter(keeper, AWAITING_SISTERS, SISTERS_PATIENCE_MS);
    else
        enter(keeper, CLEANING_UP, pick(simulation, 1, lingers ? 2000 : 10));
}

static void launch(struct keeper *keeper)
{
    if (keeper->is_first)
        check_launch(simulation_of(keeper), keeper);
    enter(keeper, RUNNING, keeper->is_first ? keeper->task->length_ms : 0);
    attrs_set(&keeper->progress, DETAIL_READY, "True");
    tell_mom(keeper);
}

static bool may_launch(struct keeper *keeper)
{
    rota_advance(&keeper->rota, machine_clock_us(keeper->machine));
    return (!keeper->is_time_shared || keeper->rota.turns.slots || !keeper->run)
        && (keeper->may_proceed || !keeper->is_first || !keeper->has_sisters) && has_lease(keeper);
}

/* Takes the next step, if what it waits for has come. */
static void go_on(struct keeper *keeper)
{
    if (keeper->phase == AWAITING_START && keeper->stopping)
        clean_up(keeper);
    else if (keeper->phase == AWAITING_START && may_launch(keeper))
        launch(keeper);
    else if (keeper->phase == RUNNING && keeper->stopping)
        enter(keeper, KILLING, pick(simulation_of(keeper), 1, 2000));
    else if (keeper->phase == AWAITING_SISTERS && keeper->concluded)
        enter(keeper, CLEANING_UP, pick(simulation_of(keeper), 1, 100));
}

static void set_up(struct keeper *keeper)
{
    struct folder *folder = keeper->folder;
    bool rebooted = !text_equal(folder->order.boot_id, keeper->machine->boot_id);
    bool rerunnable = !text_equal(attrs_get(&folder->order.job, "Rerunable"), "False");

    if ((!rebooted && !folder->started && !folder->result.size)
        || (!rebooted && simulation_of(keeper)->sabotage == IGNORE_STARTED_MARK)) {
        folder->started = true;
        enter(keeper, AWAITING_START, START_PATIENCE_MS);
        return;
    }
    attrs_clear(&keeper->result);
    keeper->result = attrs_copy(&folder->result);
    if (!keeper->result.size)
        verdict_set(&keeper->result, JOB_EXIT_LOST, rebooted && rerunnable,
                    rebooted ? "job killed: its node restarted" : "job killed: its keeper died");
    keeper->concluded = true;
    clean_up(keeper);
}

static void leave(struct keeper *keeper)
{
    if (keeper->run)
        pipe_send(&keeper->outbox, 0, 0, NULL, 1);
    pipe_close(&keeper->inbox);
    timer_stop(&keeper->timer);
    g_ptr_array_remove(simulation_of(keeper)->keepers, keeper);
    keeper->folder->keeper = NULL;
    keeper->phase = GONE;
    g_array_unref(keeper->cpus);
    attrs_clear(&keeper->progress);
    attrs_clear(&keeper->result);
}

static void write_end(struct keeper *keeper)
{
    attrs_set(&keeper->progress, DETAIL_EXITING, NULL);
    attrs_merge(&keeper->result, &keeper->progress);
    attrs_move(&keeper->folder->end, &keeper->result);
    keeper->folder->synced_at_ms = true_ms(simulation_of(keeper)) + SYNC_MS;
    leave(keeper);
}

/* A script takes no longer for its turns, but does not end while it is frozen for its lease. */
static void on_time(void *owner)
{
    struct keeper *keeper = owner;

    if (keeper->phase == SETTING_UP) {
        set_up(keeper);
    } else if (keeper->phase == AWAITING_START) {
        verdict_set(&keeper->result, JOB_EXIT_RETRY, true, "job could not start in time");
        clean_up(keeper);
    } else if (keeper->phase == RUNNING && !has_lease(keeper)) {
        timer_set(&keeper->timer, 2 * SECOND_MS);
    } else if (keeper->phase == RUNNING) {
        keeper->task->has_finished = true;
        verdict_set(&keeper->result, keeper->task->exit_status, false, NULL);
        clean_up(keeper);
    } else if (keeper->phase == KILLING) {
        clean_up(keeper);
    } else if (keeper->phase == AWAITING_SISTERS) {
        enter(keeper, CLEANING_UP, 1);
    } else {
        write_end(keeper);
    }
    go_on(keeper);
}

static void take_turns(struct keeper *keeper, const struct attrs *details)
{
    int64_t question = rota_take(&keeper->rota, details, machine_clock_us(keeper->machine));

    if (attrs_get(details, DETAIL_TURNS))
        note(simulation_of(keeper), "%s: %s has the turns %s", keeper->machine->name,
             keeper->folder->order.run.job_id, attrs_get(details, DETAIL_TURNS));
    if (!question)
        return;
    keeper->folder->answered_ms = true_ms(simulation_of(keeper));
    attrs_set_number(&keeper->progress, DETAIL_ANSWER, question);
    tell_mom(keeper);
}

static void on_order(void *owner, const struct frame *frame)
{
    struct keeper *keeper = owner;
    struct reader payload = frame->payload;
    g_auto(Attrs) details = {0};

    codec_read(&payload, CODEC(attrs), &details);
    keeper->may_proceed |= frame->type == MSG_ORDER_PROCEED;
    keeper->concluded |= frame->type == MSG_ORDER_CONCLUDE;
    keeper->stopping |= frame->type == MSG_ORDER_STOP;
    if (frame->type == MSG_ORDER_STOP)
        verdict_take_stop(&keeper->result, &details, keeper->is_first);
    else if (frame->type == MSG_ORDER_CONCLUDE)
        verdict_take_conclusion(&keeper->result, &details);
    else if (frame->type == MSG_ORDER_TURNS || frame->type == MSG_ORDER_CLOCK)
        take_turns(keeper, &details);
    else if (frame->type == MSG_ORDER_LEASE)
        keeper->lease_until_us =
            MAX(keeper->lease_until_us,
                attrs_get_number(&details, DETAIL_LEASE_FROM, 0) + keeper->lease_ms * 1000);
    go_on(keeper);
}

static void on_frame_for_mom(void *owner, const struct frame *frame)
{
    struct keeper *keeper = owner;
    struct node_run *run = keeper->run;
    struct reader payload = frame->payload;
    g_auto(Attrs) details = {0};

    if (frame->type && codec_read(&payload, CODEC(attrs), &details)) {
        run_hear_keeper(run, frame->type, &details);
        return;
    }
    keeper_disconnect(keeper);
    run_lose_keeper(run);
}

struct keeper *keeper_start(struct machine *machine, struct folder *folder)
{
    struct simulation *simulation = machine->simulation;
    struct keeper *keeper = folder->keeper = keep(simulation, sizeof *keeper);
    const struct attrs *job = &folder->order.job;

    *keeper = (struct keeper){
        machine,
        folder,
        users_task(simulation->users, &folder->order),
        .is_first = !attrs_get_number(job, DETAIL_SHARE_INDEX, 0),
        .has_sisters = strstr(attrs_get(job, "exec_host"), "+n") != NULL,
        .is_time_shared = attrs_get(job, DETAIL_TURNS) != NULL,
        .cpus = ranges_parse(attrs_get(job, DETAIL_SHARE_CPU_INDICES)),
        .lease_ms = attrs_get_number(job, DETAIL_LEASE, 0),
        .timer = timer_new(simulation, on_time, keeper),
    };
    g_ptr_array_add(simulation->keepers, keeper);
    pipe_open(simulation, &keeper->inbox, on_order, keeper);
    rota_take(&keeper->rota, job, machine_clock_us(machine));
    enter(keeper, SETTING_UP, pick(simulation, 1, one_in(simulation, 10) ? 2000 : 10));
    return keeper;
}

void keeper_connect(struct keeper *keeper, struct node_run *run)
{
    keeper->run = run;
    run->keeper = keeper;
    pipe_open(simulation_of(keeper), &keeper->outbox, on_frame_for_mom, keeper);
    keeper->outbox.timer.stalled_until_ms = &keeper->machine->stalled_until_ms;
    tell_mom(keeper);
}

void keeper_disconnect(struct keeper *keeper)
{
    keeper->run->keeper = NULL;
    keeper->run = NULL;
    pipe_close(&keeper->outbox);
    pipe_break(&keeper->inbox);
}

void keeper_kill(struct keeper *keeper)
{
    keeper->task->is_disturbed = true;
    leave(keeper);
}
