/* Several pieces to a host is bin packing. The search takes the options in order, each as full as
 * it can be, and backs up when a group does not fit. For a request of one chunk the first try is
 * exact; only unlike chunks that compete for hosts make it back up. */
#include <string.h>

#include "server/sched/puzzle.h"

/* Beyond one pass, this many steps: some tens of milliseconds. */
#define SPARE_STEPS 1000000

/* The groups with the fewest options go first, and among those the ones with the largest pieces. */
static int compare_difficulty(const void *a, const void *b)
{
    const struct group *x = *(struct group *const *)a;
    const struct group *y = *(struct group *const *)b;
    int64_t larger = y->chunk->each.of[METRIC_CPUS] - x->chunk->each.of[METRIC_CPUS];

    if (x->option_count != y->option_count)
        return x->option_count < y->option_count ? -1 : 1;
    return (larger > 0) - (larger < 0);
}

static int64_t pieces_that_fit(const struct option *option)
{
    return amounts_fit(&option->candidate->room, &option->group->chunk->each);
}

static void measure_room(struct group *group)
{
    int64_t room = 0;

    for (guint i = group->option_count; i-- > 0;) {
        group->options[i].room_after = room;
        room += pieces_that_fit(&group->options[i]);
    }
}

/* Whether the option's host is, to every group, the same as the one before it was. */
static bool mirrors_previous(const struct option *option)
{
    if (option == option->group->options)
        return false;

    const struct option *previous = option - 1;
    struct amounts room = previous->candidate->room;

    amounts_add(&room, &option->group->chunk->each, previous->taken);
    return option->candidate->suitors == previous->candidate->suitors
        && !(option->candidate->suitors >> 63)
        && memcmp(&room, &option->candidate->room, sizeof room) == 0;
}

/* Takes all that it may. Of two like hosts the first takes no fewer, so that an arrangement is not
 * tried again in mirror image. */
static bool take_most(struct option *option)
{
    int64_t most = MIN(option->group->missing, pieces_that_fit(option));

    if (mirrors_previous(option))
        most = MIN(most, option[-1].taken);
    if (option->group->missing - most > option->room_after)
        return false;
    option_take(option, most);
    return true;
}

static bool take_one_fewer(struct option *option)
{
    bool possible = option->taken > 0 && option->group->missing < option->room_after;

    option_take(option, possible ? -1 : -option->taken);
    return possible;
}

bool deal_groups(const GPtrArray *groups)
{
    for (guint i = 0; i < groups->len; i++) {
        struct group *group = groups->pdata[i];

        g_assert(group->option_count > 0);
        for (int64_t before = 0; group->missing && group->missing != before;) {
            int64_t share = MAX(group->missing / group->option_count, 1);

            before = group->missing;
            for (guint j = 0; j < group->option_count; j++)
                option_take(&group->options[j],
                            MIN(MIN(share, group->missing), pieces_that_fit(&group->options[j])));
        }
        if (group->missing)
            return false;
    }
    return true;
}

/* When the search is cut short it has tried only lopsided arrangements. On a large cluster the one
 * that fits is often the opposite: each group dealt evenly over its hosts. */
static bool deal_evenly(const GPtrArray *groups, const GPtrArray *path)
{
    for (guint i = 0; i < path->len; i++)
        option_take(path->pdata[i], -((struct option *)path->pdata[i])->taken);
    return deal_groups(groups);
}

enum verdict pack_groups(GPtrArray *groups)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    bool forward = true;

    g_ptr_array_sort(groups, compare_difficulty);
    for (guint i = 0; i < groups->len; i++) {
        struct group *group = groups->pdata[i];

        for (guint j = 0; j < group->option_count; j++)
            g_ptr_array_add(path, &group->options[j]);
    }

    int64_t steps = SPARE_STEPS + 2 * (int64_t)path->len;

    for (int64_t at = 0; at < path->len; at += forward ? 1 : -1) {
        if (at < 0)
            return DOES_NOT_FIT;
        if (steps-- < 0)
            return deal_evenly(groups, path) ? FITS : TOO_INTRICATE;

        struct option *option = path->pdata[at];

        if (forward && option == option->group->options) {
            measure_room(option->group);
            steps -= option->group->option_count;
        }
        forward = forward ? take_most(option) : take_one_fewer(option);
    }
    return FITS;
}
