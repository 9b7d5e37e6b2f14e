/* The resolver's working state: which hosts each chunk could use, and what it has taken of them.
 * Private to server/sched. */
#pragma once

#include "lib/model/request.h"
#include "server/sched/pool.h"
#include "server/sched/resolver.h"

struct candidate {
    struct host *host;
    struct amounts first_room;
    struct amounts room;
    uint64_t suitors; /* a bit for each group that could use it; all past the 63rd share the last */
    struct option *holder; /* while spreading, who has it */
    int64_t ranks;         /* of all that it has taken, once the puzzle is solved */
};

struct option {
    struct group *group;
    struct candidate *candidate;
    int64_t taken;
    int64_t room_after; /* while packing, the pieces that fit on the group's later options */
};

/* A chunk and its options, the preferred ones first. */
struct group {
    const struct chunk *chunk;
    struct option *options;
    guint option_count;
    int64_t missing; /* pieces not yet placed */
    guint visit;     /* while spreading, the search that last came here */
};

/* Places `count` more of the option's pieces on its host; a negative count takes them back. */
static inline void option_take(struct option *option, int64_t count)
{
    option->taken += count;
    option->group->missing -= count;
    amounts_add(&option->candidate->room, &option->group->chunk->each, -count);
}

/* Gives each piece of the groups a host of its own, if there is any way to. */
bool spread_groups(const GPtrArray *groups);
/* Places the groups' pieces one on each host in turn, for as many rounds as it takes. */
bool deal_groups(const GPtrArray *groups);
/* Places the groups' pieces, as many on a host as fit. */
enum verdict pack_groups(GPtrArray *groups);
/* Places each of a group's pieces on the host that has room for the most, or the first of those. */
bool level_group(struct group *group);
