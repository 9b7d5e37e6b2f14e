#include "server/sched/timetable.h"

#include "lib/base/ranges.h"

void timetable_init(struct timetable *timetable, void *owner)
{
    *timetable = (struct timetable){owner, .visits = g_ptr_array_new()};
}

void timetable_clear(struct timetable *timetable)
{
    for (guint i = 0; i < timetable->visits->len; i++) {
        struct visit *visit = timetable->visits->pdata[i];

        g_ptr_array_remove(visit->stay->visits, visit);
    }
    g_ptr_array_unref(timetable->visits);
}

static bool is_there_at(const struct stay *stay, const struct tenure *tenure, int64_t time)
{
    return stay->is_posted && stay->start <= time && time < expected_end(stay->end, tenure->now)
        && !(tenure->preempts && stay->yield == YIELDS_ALL);
}

/* Running tenants may have CPUs in common. */
static int64_t seated_at(const struct timetable *timetable, const struct tenure *tenure,
                         int64_t time)
{
    guint cpu_count = (guint)(timetable->capacity.of[METRIC_CPUS] / AMOUNT_ONE);
    g_autofree bool *is_seated = g_new0(bool, cpu_count);
    int64_t seated = 0;

    for (guint i = 0; i < timetable->visits->len; i++) {
        const struct visit *visit = timetable->visits->pdata[i];
        guint count = visit->seat && is_there_at(visit->stay, tenure, time) ? visit->seat->len : 0;

        for (guint j = 0; j < count && ranges_at(visit->seat, j) < cpu_count; j++) {
            seated += !is_seated[ranges_at(visit->seat, j)];
            is_seated[ranges_at(visit->seat, j)] = true;
        }
    }
    return seated * AMOUNT_ONE;
}

static struct amounts room_at(const struct timetable *timetable, const struct tenure *tenure,
                              int64_t time)
{
    struct amounts room = timetable->capacity;
    int64_t running[LAYER_LOWER_ROW + 1] = {0};
    int64_t claimed[LAYER_LOWER_ROW + 1] = {0};

    for (guint i = 0; i < timetable->visits->len; i++) {
        const struct visit *visit = timetable->visits->pdata[i];
        const struct stay *stay = visit->stay;

        if (!is_there_at(stay, tenure, time))
            continue;
        amounts_add(&room, &visit->amounts, -1);
        if (!tenure->preempts || stay->yield == YIELDS_NOTHING)
            (stay->start ? claimed : running)[stay->layer] += visit->amounts.of[METRIC_CPUS];
    }

    int64_t taken = running[LAYER_ALONE] + claimed[LAYER_ALONE];

    if (tenure->layer == LAYER_ALONE || claimed[LAYER_ALONE])
        taken +=
            (running[LAYER_TOP_ROW] + running[LAYER_LOWER_ROW] ? seated_at(timetable, tenure, time)
                                                               : 0)
            + claimed[LAYER_TOP_ROW] + claimed[LAYER_LOWER_ROW];
    else if (tenure->layer == LAYER_TOP_ROW)
        taken += running[LAYER_TOP_ROW] + claimed[LAYER_TOP_ROW];
    room.of[METRIC_CPUS] = timetable->capacity.of[METRIC_CPUS] - taken;
    return room;
}

/* Room only ever shrinks where a claim begins. */
struct amounts timetable_room(const struct timetable *timetable, const struct tenure *tenure)
{
    struct amounts least = room_at(timetable, tenure, tenure->start);

    for (guint i = 0; i < timetable->visits->len && least.of[METRIC_CPUS] > 0; i++) {
        const struct stay *stay = ((const struct visit *)timetable->visits->pdata[i])->stay;

        if (stay->is_posted && stay->start > tenure->start && stay->start < tenure->end) {
            struct amounts room = room_at(timetable, tenure, stay->start);

            amounts_cap(&least, &room);
        }
    }
    return least;
}

struct stay *stay_new(int64_t start, int64_t end, enum layer layer)
{
    struct stay stay = {start, end, layer, .visits = g_ptr_array_new_with_free_func(g_free)};

    return g_memdup2(&stay, sizeof stay);
}

struct visit *stay_add_visit(struct stay *stay, struct timetable *timetable, struct amounts amounts,
                             bool exclusive)
{
    if (exclusive)
        amounts.of[METRIC_CPUS] = timetable->capacity.of[METRIC_CPUS];

    struct visit *visit = g_memdup2(&(struct visit){stay, timetable, amounts}, sizeof *visit);

    g_ptr_array_add(stay->visits, visit);
    g_ptr_array_add(timetable->visits, visit);
    amounts_add(&stay->total, &amounts, 1);
    return visit;
}

void stay_free(struct stay *stay)
{
    for (guint i = 0; i < stay->visits->len; i++)
        g_ptr_array_remove_fast(stay_visit(stay, i)->timetable->visits, stay_visit(stay, i));
    g_ptr_array_unref(stay->visits);
    g_free(stay);
}
