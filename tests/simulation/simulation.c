/* One seed: a storm of users' wishes and faults, and then a calm in which every job must end. */
#include "tests/simulation/simulation.h"

#include <stdio.h>

#include "lib/base/error.h"

#define STORM_MS (40 * SECOND_MS)
#define RELEASE_INTERVAL_MS (100 * SECOND_MS)
/* A back-off is by the time of day, which may have been set back by hours. */
#define LONGEST_CALM_MS (6 * 3600 * SECOND_MS)

int64_t pick(struct simulation *simulation, int64_t least, int64_t most)
{
    return least + g_rand_int_range(simulation->random, 0, (gint32)(most - least + 1));
}

bool one_in(struct simulation *simulation, int odds)
{
    return pick(simulation, 1, odds) == 1;
}

void note(struct simulation *simulation, const char *format, ...)
{
    simulation->digest = simulation->digest * 33 + g_str_hash(format) + (guint)true_ms(simulation);
    if (!simulation->verbose)
        return;

    g_autofree char *text = FORMAT_ARGUMENTS(format);

    printf("%9.3f %s\n", (double)true_ms(simulation) / SECOND_MS, text);
}

void breach(struct simulation *simulation, const char *format, ...)
{
    if (!simulation->failure)
        simulation->failure = FORMAT_ARGUMENTS(format);
}

void *keep(struct simulation *simulation, size_t size)
{
    void *memory = g_malloc0(size);

    g_ptr_array_add(simulation->arena, memory);
    return memory;
}

static void on_alarm(void *context, struct alarm *alarm)
{
    struct timer *timer = (struct timer *)alarm;
    struct simulation *simulation = timer->simulation;

    if (simulation->failure)
        return;
    if (timer->stalled_until_ms && *timer->stalled_until_ms > true_ms(simulation)) {
        timer_set(timer, *timer->stalled_until_ms - true_ms(simulation));
        return;
    }
    timer->ring(timer->owner);
    simulation->happenings[STEPS]++;
    check_step(simulation);
}

struct timer timer_new(struct simulation *simulation, void (*ring)(void *owner), void *owner)
{
    return (struct timer){{.ring = on_alarm}, simulation, ring, owner};
}

void timer_set(struct timer *timer, int64_t delay_ms)
{
    alarm_set_after(&timer->simulation->agenda, &timer->alarm, MAX(delay_ms, 0));
}

void timer_stop(struct timer *timer)
{
    alarm_cancel(&timer->alarm);
}

static void play_until(struct simulation *simulation, int64_t until_ms)
{
    struct world *agenda = &simulation->agenda;

    while (!simulation->failure && world_next_alarm_ms(agenda) <= until_ms) {
        agenda->now_ms = world_next_alarm_ms(agenda);
        world_ring_alarms(agenda);
    }
    agenda->now_ms = simulation->failure ? agenda->now_ms : until_ms;
}

static void build(struct simulation *simulation, guint32 seed)
{
    simulation->random = g_rand_new_with_seed(seed);
    simulation->digest = 0;
    simulation->arena = g_ptr_array_new_with_free_func(g_free);
    simulation->connections = g_ptr_array_new();
    simulation->keepers = g_ptr_array_new();
    world_init(&simulation->agenda, 0, 1);
    simulation->machine_count = (guint)pick(simulation, 2, MOST_NODES);
    for (guint i = 0; i < simulation->machine_count; i++)
        simulation->machines[i] = machine_new(simulation, i);
    simulation->users = users_new(simulation);
    simulation->head = head_new(simulation);
    site_configure(simulation);
}

static void dismantle(struct simulation *simulation)
{
    simulation->is_stormy = false;
    for (guint i = 0; i < simulation->machine_count; i++)
        machine_free(simulation->machines[i]);
    users_free(simulation->users);
    head_free(simulation->head);
    for (guint i = 0; i < simulation->connections->len; i++) {
        pipe_close(&((struct connection *)simulation->connections->pdata[i])->up);
        pipe_close(&((struct connection *)simulation->connections->pdata[i])->down);
    }
    world_clear(&simulation->agenda);
    g_ptr_array_unref(simulation->connections);
    g_ptr_array_unref(simulation->keepers);
    g_ptr_array_unref(simulation->arena);
    g_rand_free(simulation->random);
}

/* Most pauses are short, so that a fault meets what the last wish has set going. */
static void storm(struct simulation *simulation)
{
    int acts_per_fault = (int)pick(simulation, 2, 6);

    simulation->is_stormy = true;
    while (!simulation->failure && true_ms(simulation) < STORM_MS) {
        int64_t pause_ms = pick(simulation, 0, one_in(simulation, 2) ? 30 : 3000);

        play_until(simulation, true_ms(simulation) + pause_ms);
        if (one_in(simulation, acts_per_fault))
            fault_strike(simulation);
        else
            users_act(simulation->users);
    }
    simulation->is_stormy = false;
    simulation->head->crash_point = CRASH_NEVER;
    note(simulation, "the faults stop");
}

static void calm(struct simulation *simulation)
{
    int64_t release_ms = 0;

    while (!simulation->failure && !check_is_over(simulation)) {
        if (true_ms(simulation) >= release_ms && !simulation->users->unanswered) {
            users_release_all(simulation->users);
            release_ms = true_ms(simulation) + RELEASE_INTERVAL_MS;
        }
        play_until(simulation, true_ms(simulation) + 2 * SECOND_MS);
        if (true_ms(simulation) > LONGEST_CALM_MS)
            breach(simulation, "the faults have stopped, but not every job ends");
    }
}

char *simulation_run(struct simulation *simulation, guint32 seed)
{
    build(simulation, seed);
    storm(simulation);
    calm(simulation);
    if (!simulation->failure)
        check_accounts(simulation);
    dismantle(simulation);
    return g_steal_pointer(&simulation->failure);
}
