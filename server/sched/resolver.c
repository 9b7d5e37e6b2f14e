/* A request of N pieces uses at most N hosts, so a chunk that has N candidates can always be given
 * hosts that no other wants. The resolver therefore looks at no more than N hosts for each chunk,
 * and its cost follows the size of the job, not of the cluster. */
#include "server/sched/resolver.h"

#include <string.h>

#include "server/sched/puzzle.h"

/* Chunks that have a choice of hosts. The work grows with their number times the cluster's size. */
#define MOST_OPEN_CHUNKS 64

struct puzzle {
    const struct lens *lens;
    struct group *groups;
    guint group_count;
    GHashTable *candidates; /* by host */
};

static void puzzle_clear(struct puzzle *puzzle)
{
    for (guint i = 0; i < puzzle->group_count; i++)
        g_free(puzzle->groups[i].options);
    g_free(puzzle->groups);
    g_clear_pointer(&puzzle->candidates, g_hash_table_unref);
}

typedef struct puzzle Puzzle;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Puzzle, puzzle_clear)

static struct candidate *candidate_for(struct puzzle *puzzle, struct host *host)
{
    struct candidate *candidate = g_hash_table_lookup(puzzle->candidates, host);

    if (!candidate) {
        struct amounts room = lens_room(puzzle->lens, host->owner, host->room);

        candidate = g_memdup2(&(struct candidate){host, room, room}, sizeof *candidate);
        g_hash_table_insert(puzzle->candidates, host, candidate);
    }
    return candidate;
}

/* A piece that has a host to itself goes to the fullest, which keeps whole nodes free. Pieces that
 * double up go to the emptiest, which takes the fewest nodes. */
static enum verdict set_up(struct puzzle *puzzle, const struct pool *pool,
                           const struct request *request, bool spread)
{
    int64_t pieces = request_pieces(request);
    enum filling filling = puzzle->lens ? puzzle->lens->filling : FILL_FEWEST;
    int open_chunks = 0;

    puzzle->groups = g_new0(struct group, request->chunks->len);
    puzzle->candidates = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < request->chunks->len; i++) {
        const struct chunk *chunk = request_chunk(request, i);
        bool alone = chunk->loose || !spread ? pieces == 1 : true;
        bool fullest = filling == FILL_FEWEST ? alone : filling == FILL_FULLEST;
        g_autoptr(GPtrArray) hosts =
            pool_search(pool, (struct pool_search){chunk->labels, &chunk->each,
                                                   fullest ? FULLEST_FIRST : EMPTIEST_FIRST, pieces,
                                                   request->exclusive, puzzle->lens, true});
        struct group *group = &puzzle->groups[puzzle->group_count++];

        if (!hosts->len)
            return DOES_NOT_FIT;
        if (hosts->len > 1 && ++open_chunks > MOST_OPEN_CHUNKS)
            return TOO_INTRICATE;
        *group = (struct group){chunk, g_new0(struct option, hosts->len), hosts->len, chunk->count};
        for (guint j = 0; j < hosts->len; j++) {
            group->options[j] = (struct option){group, candidate_for(puzzle, hosts->pdata[j])};
            group->options[j].candidate->suitors |= UINT64_C(1) << MIN(i, 63);
        }
    }
    return FITS;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(((const struct option *)a)->candidate->host->name,
                      ((const struct option *)b)->candidate->host->name);
}

static void count_ranks(const struct group *group)
{
    for (guint i = 0; i < group->option_count; i++)
        group->options[i].candidate->ranks += group->options[i].taken * group->chunk->ranks;
}

static GArray *read_placement(struct puzzle *puzzle, bool exclusive)
{
    GArray *placement = g_array_new(FALSE, FALSE, sizeof(struct piece));

    for (guint i = 0; i < puzzle->group_count; i++)
        count_ranks(&puzzle->groups[i]);
    for (struct group *group = puzzle->groups; group < puzzle->groups + puzzle->group_count;
         group++) {
        qsort(group->options, group->option_count, sizeof *group->options, compare_names);
        for (guint i = 0; i < group->option_count; i++) {
            struct candidate *candidate = group->options[i].candidate;
            struct piece piece = {candidate->host,
                                  candidate->first_room,
                                  {exclusive, candidate->ranks, group->chunk->threads}};

            /* A host is listed once, with all that was taken of it. */
            if (!group->options[i].taken || !candidate->suitors)
                continue;
            candidate->suitors = 0;
            amounts_add(&piece.amounts, &candidate->room, -1);
            g_array_append_val(placement, piece);
        }
    }
    return placement;
}

static enum verdict attempt(const struct pool *pool, const struct lens *lens,
                            const struct request *request, bool spread, GArray **placement)
{
    g_auto(Puzzle) puzzle = {lens};
    g_autoptr(GPtrArray) apart = g_ptr_array_new();
    g_autoptr(GPtrArray) together = g_ptr_array_new();

    enum verdict verdict = set_up(&puzzle, pool, request, spread);

    if (verdict != FITS)
        return verdict;
    for (guint i = 0; i < puzzle.group_count; i++)
        g_ptr_array_add(spread && !puzzle.groups[i].chunk->loose ? apart : together,
                        &puzzle.groups[i]);

    if (request->arrangement == ARRANGE_EVENLY) {
        verdict = deal_groups(together) ? FITS : DOES_NOT_FIT;
    } else if (!spread_groups(apart)) {
        verdict = DOES_NOT_FIT;
    } else if (lens && lens->filling == FILL_EVENLY && together->len == 1) {
        struct group *group = together->pdata[0];

        qsort(group->options, group->option_count, sizeof *group->options, compare_names);
        verdict = level_group(group) ? FITS : DOES_NOT_FIT;
    } else {
        verdict = pack_groups(together);
    }
    if (verdict == FITS && placement)
        *placement = read_placement(&puzzle, request->exclusive);
    return verdict;
}

enum match_policy match_policy_for(const struct request *request, enum match_policy policy)
{
    return request->arrangement == ARRANGE_BY_POLICY ? policy
         : request->arrangement == ARRANGE_APART     ? MATCH_EXACTNODE
                                                     : MATCH_PACK;
}

enum verdict resolve_through(const struct pool *pool, const struct lens *lens,
                             const struct request *request, enum match_policy policy,
                             GArray **placement)
{
    if (amounts_fit(pool_room(pool), &request->total) < 1)
        return DOES_NOT_FIT;
    policy = match_policy_for(request, policy);

    enum verdict verdict = attempt(pool, lens, request, policy != MATCH_PACK, placement);

    /* Packing allows all that spreading does, but may give up where spreading cannot. */
    if (policy == MATCH_PACK && verdict == TOO_INTRICATE
        && attempt(pool, lens, request, true, placement) == FITS)
        return FITS;
    if (policy == MATCH_FLEXIBLE && verdict != FITS && request->node_count > 1)
        return attempt(pool, lens, request, false, placement);
    return verdict;
}

enum verdict resolve(const struct pool *pool, const struct request *request,
                     enum match_policy policy, GArray **placement)
{
    return resolve_through(pool, NULL, request, policy, placement);
}
