/* The faults that strike hosts and daemons. Those of single messages are in network.c. */
#include "tests/simulation/simulation.h"

static void crash_server(struct machine *machine)
{
    head_crash(machine->simulation->head, one_in(machine->simulation, 4));
}

static void crash_at_commit(struct machine *machine)
{
    machine->simulation->head->crash_point =
        (enum crash_point)pick(machine->simulation, CRASH_BEFORE_COMMIT, CRASH_AFTER_APPEND);
}

/* Nothing on a node goes by its time of day, so only the server's is set. */
static void set_clock(struct machine *machine)
{
    struct simulation *simulation = machine->simulation;
    int64_t most_ms = one_in(simulation, 4) ? 1000 * SECOND_MS : 10 * SECOND_MS;
    int64_t by_ms = pick(simulation, -most_ms, most_ms);

    note(simulation, "the server's clock jumps by %d ms", (int)by_ms);
    simulation->happenings[CLOCK_JUMPS]++;
    head_set_clock(simulation->head, by_ms);
}

static void kill_mom(struct machine *machine)
{
    note(machine->simulation, "the mom of %s crashes", machine->name);
    machine->simulation->happenings[MOM_CRASHES]++;
    machine_kill_mom(machine);
}

static void stop_mom(struct machine *machine)
{
    struct simulation *simulation = machine->simulation;

    note(simulation, "the mom of %s is stopped", machine->name);
    simulation->happenings[MOM_STOPS]++;
    machine->stalled_until_ms = true_ms(simulation) + pick(simulation, 100, 30 * SECOND_MS);
}

static void reboot(struct machine *machine)
{
    note(machine->simulation, "%s reboots", machine->name);
    machine->simulation->happenings[REBOOTS]++;
    machine_reboot(machine);
}

static void cut_off(struct machine *machine)
{
    note(machine->simulation, "%s is cut off", machine->name);
    if (machine->connection)
        connection_cut(machine->connection);
}

static void run_short(struct machine *machine)
{
    note(machine->simulation, "%s runs short", machine->name);
    machine->short_until_ms = true_ms(machine->simulation) + pick(machine->simulation, 100, 5000);
}

static void kill_keeper(struct machine *machine)
{
    struct simulation *simulation = machine->simulation;

    if (!simulation->keepers->len)
        return;

    struct keeper *keeper =
        simulation->keepers->pdata[pick(simulation, 0, simulation->keepers->len - 1)];

    note(simulation, "the keeper of %s on %s dies", keeper->folder->order.run.job_id,
         keeper->machine->name);
    simulation->happenings[KEEPER_DEATHS]++;
    keeper_kill(keeper);
}

void fault_strike(struct simulation *simulation)
{
    static void (*const faults[])(struct machine * machine) = {
        crash_server, crash_at_commit, crash_at_commit, set_clock, kill_mom,    kill_mom,
        stop_mom,     reboot,          cut_off,         run_short, kill_keeper,
    };
    struct machine *machine =
        simulation->machines[pick(simulation, 0, simulation->machine_count - 1)];

    faults[pick(simulation, 0, G_N_ELEMENTS(faults) - 1)](machine);
}
