#include "server/world/world.h"

/* So many alarms are handled in one turn, and then other events get theirs. */
#define ALARMS_AT_ONCE 2000
/* The two clocks are not read at quite the same moment. */
#define SKEW_TOLERANCE_MS 50

void world_init(struct world *world, uint64_t incarnation, int64_t now_ms)
{
    *world = (struct world){now_ms,
                            INT64_MAX,
                            incarnation,
                            batch_new(),
                            g_sequence_new(NULL),
                            g_sequence_new(NULL),
                            .open_batch = 1};
}

void world_clear(struct world *world)
{
    g_clear_pointer(&world->batch, batch_free);
    g_clear_pointer(&world->journal, journal_free);
    g_clear_pointer(&world->alarms, g_sequence_free);
    g_clear_pointer(&world->countdowns, g_sequence_free);
}

struct batch *world_take_batch(struct world *world)
{
    struct batch *closed = world->batch;

    world->batch = batch_new();
    world->open_batch++;
    return closed;
}

void world_load(struct world *world, const struct record *stored)
{
    world->skew_ms = world->stored_skew_ms = attrs_get_number(&stored->notes, "skew_ms", 0);
}

static void postpone(void *alarm, void *by_ms)
{
    ((struct alarm *)alarm)->when_ms += *(int64_t *)by_ms;
}

void world_catch_up(struct world *world, int64_t shown_ms)
{
    int64_t behind_ms = shown_ms - world_steady_ms(world);

    if (behind_ms <= 0)
        return;
    world->skew_ms += behind_ms;
    g_sequence_foreach(world->countdowns, postpone, &behind_ms);
}

void world_store(struct world *world)
{
    g_auto(record) stored = {0};

    if (ABS(world->skew_ms - world->stored_skew_ms) <= SKEW_TOLERANCE_MS)
        return;
    world->stored_skew_ms = world->skew_ms;
    attrs_set_number(&stored.notes, "skew_ms", world->skew_ms);
    batch_put_record(world->batch, TABLE_SETTINGS, key_from_text(WORLD_RECORD), &stored);
}

static int compare_alarms(const void *a, const void *b, void *unused)
{
    int64_t x = ((const struct alarm *)a)->when_ms;
    int64_t y = ((const struct alarm *)b)->when_ms;

    return (x > y) - (x < y);
}

static void insert(GSequence *alarms, struct alarm *alarm, int64_t when_ms)
{
    alarm_cancel(alarm);
    alarm->when_ms = when_ms;
    alarm->place = g_sequence_insert_sorted(alarms, alarm, compare_alarms, NULL);
}

void alarm_set(struct world *world, struct alarm *alarm, int64_t when_ms)
{
    insert(world->alarms, alarm, when_ms);
}

void alarm_set_after(struct world *world, struct alarm *alarm, int64_t delay_ms)
{
    insert(world->countdowns, alarm, world_steady_ms(world) + delay_ms);
}

void alarm_cancel(struct alarm *alarm)
{
    g_clear_pointer(&alarm->place, g_sequence_remove);
}

static struct alarm *first_of(GSequence *alarms)
{
    return g_sequence_is_empty(alarms) ? NULL : g_sequence_get(g_sequence_get_begin_iter(alarms));
}

/* Its time of day goes to `when_ms`. */
static struct alarm *next_alarm(const struct world *world, int64_t *when_ms)
{
    struct alarm *alarm = first_of(world->alarms);
    struct alarm *countdown = first_of(world->countdowns);

    *when_ms = alarm ? alarm->when_ms : INT64_MAX;
    if (!countdown || *when_ms <= countdown->when_ms - world->skew_ms)
        return alarm;
    *when_ms = countdown->when_ms - world->skew_ms;
    return countdown;
}

void world_ring_alarms(struct world *world)
{
    for (int rung = 0; rung < ALARMS_AT_ONCE; rung++) {
        int64_t when_ms;
        struct alarm *alarm = next_alarm(world, &when_ms);

        if (!alarm || when_ms > world->now_ms)
            return;
        alarm_cancel(alarm);
        alarm->ring(alarm->context, alarm);
    }
}

int64_t world_next_alarm_ms(const struct world *world)
{
    int64_t when_ms;

    next_alarm(world, &when_ms);
    return when_ms;
}
