/* Giving each piece to the host with the most room brings the roomiest hosts down to one level. So
 * that level is searched for, and the work does not grow with the number of pieces. */
#include "server/sched/puzzle.h"

static int64_t room_of(const struct option *option)
{
    return amounts_fit(&option->candidate->room, &option->group->chunk->each);
}

static int64_t pieces_above(const struct group *group, int64_t level)
{
    int64_t pieces = 0;

    for (guint i = 0; i < group->option_count; i++)
        pieces += MAX(room_of(&group->options[i]) - level, 0);
    return pieces;
}

bool level_group(struct group *group)
{
    int64_t level = 0; /* the lowest that the pieces suffice for */

    for (int64_t high = INT32_MAX; level < high;) {
        int64_t middle = (level + high) / 2;

        if (pieces_above(group, middle) > group->missing)
            level = middle + 1;
        else
            high = middle;
    }
    for (guint i = 0; i < group->option_count; i++)
        option_take(&group->options[i], MAX(room_of(&group->options[i]) - level, 0));
    for (guint i = 0; level && group->missing && i < group->option_count; i++)
        option_take(&group->options[i], room_of(&group->options[i]) == level);
    return !group->missing;
}
