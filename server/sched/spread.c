/* One piece to a host is bipartite matching. A group takes free hosts while it has any, and then
 * asks other groups to move over. */
#include "server/sched/puzzle.h"

static void hold(struct option *option)
{
    if (option->candidate->holder)
        option_take(option->candidate->holder, -1);
    option->candidate->holder = option;
    option_take(option, 1);
}

/* Finds the group one more host, if need be by finding its holder another. Each group is visited
 * once in a search, which bounds the depth by the number of chunks. */
static bool gain_host(struct group *group, guint search)
{
    struct option *end = group->options + group->option_count;

    group->visit = search;
    for (struct option *option = group->options; option < end; option++)
        if (!option->candidate->holder) {
            hold(option);
            return true;
        }
    for (struct option *option = group->options; option < end; option++) {
        struct group *rival = option->candidate->holder->group;

        if (rival->visit != search && gain_host(rival, search)) {
            hold(option);
            return true;
        }
    }
    return false;
}

bool spread_groups(const GPtrArray *groups)
{
    guint search = 0;

    for (guint i = 0; i < groups->len; i++) {
        struct group *group = groups->pdata[i];

        for (guint j = 0; j < group->option_count && group->missing; j++)
            if (!group->options[j].candidate->holder)
                hold(&group->options[j]);
        while (group->missing)
            if (!gain_host(group, ++search))
                return false;
    }
    return true;
}
