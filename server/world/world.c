#include "server/world/world.h"

/* So many alarms are handled in one turn, and then other events get theirs. */
#define ALARMS_AT_ONCE 2000

void world_init(struct world *world, uint64_t incarnation, int64_t now_ms)
{
    *world = (struct world){now_ms, INT64_MAX, incarnation, batch_new(), g_sequence_new(NULL)};
}

void world_clear(struct world *world)
{
    g_clear_pointer(&world->batch, batch_free);
    g_clear_pointer(&world->alarms, g_sequence_free);
}

struct batch *world_take_batch(struct world *world)
{
    struct batch *closed = world->batch;

    world->batch = batch_new();
    return closed;
}

static int compare_alarms(const void *a, const void *b, void *unused)
{
    int64_t x = ((const struct alarm *)a)->when_ms;
    int64_t y = ((const struct alarm *)b)->when_ms;

    return (x > y) - (x < y);
}

void alarm_set(struct world *world, struct alarm *alarm, int64_t when_ms)
{
    alarm_cancel(alarm);
    alarm->when_ms = when_ms;
    alarm->place = g_sequence_insert_sorted(world->alarms, alarm, compare_alarms, NULL);
}

void alarm_cancel(struct alarm *alarm)
{
    g_clear_pointer(&alarm->place, g_sequence_remove);
}

static struct alarm *next_alarm(const struct world *world)
{
    return g_sequence_is_empty(world->alarms)
             ? NULL
             : g_sequence_get(g_sequence_get_begin_iter(world->alarms));
}

void world_ring_alarms(struct world *world)
{
    for (int rung = 0; rung < ALARMS_AT_ONCE && world_next_alarm_ms(world) <= world->now_ms;
         rung++) {
        struct alarm *alarm = next_alarm(world);

        alarm_cancel(alarm);
        alarm->ring(alarm->context, alarm);
    }
}

int64_t world_next_alarm_ms(const struct world *world)
{
    const struct alarm *alarm = next_alarm(world);

    return alarm ? alarm->when_ms : INT64_MAX;
}
