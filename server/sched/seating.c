#include "server/sched/seating.h"

#include "lib/base/ranges.h"
#include "server/sched/blocks.h"

/* So many blocks that look right may turn out not to be, before the job is squeezed in instead. */
#define MOST_BLOCKS_TRIED 16

struct search {
    const struct blocks *blocks;
    const struct request *request;
    const struct seating_rules *rules;
    enum match_policy policy;
    row_set allowed;
    guint load; /* of the blocks that are being tried */
    int tries_left;
    struct seating *seating;
};

/* Where the job is being tried. */
struct window {
    struct span span;
    guint row;
    guint first_cpu; /* with `cpu_count`, which is 0 for all: a run within the span's one site */
    guint cpu_count;
};

static struct span whole_machine(const struct blocks *blocks)
{
    return (struct span){0, blocks->width};
}

static struct amounts most_room(const struct blocks *blocks, const struct window *window)
{
    const struct block *block = block_at(blocks, window->span);
    struct amounts room = block->most_room;

    room.of[METRIC_CPUS] = (window->cpu_count ?: block->most_free[window->row]) * AMOUNT_ONE;
    return room;
}

static const struct lens *lens_for(const struct seating_rules *rules, guint row)
{
    return row + 1 >= rules->row_limit ? rules->top_row : rules->lower_rows;
}

/* The sites that a chunk could use. */
struct gathering {
    const struct chunk *chunk;
    GPtrArray *sites;
    int64_t wanted; /* sites, or with `by_pieces` the pieces that fit on them */
    bool by_pieces;
    int64_t pieces;
};

static bool has_enough(const struct gathering *gathering)
{
    return (gathering->by_pieces ? gathering->pieces : gathering->sites->len) >= gathering->wanted;
}

static bool is_vacant(const struct blocks *blocks, const struct site *site, guint row)
{
    return block_at(blocks, (struct span){site->position, 1})->most_free[row] == site->cpu_count;
}

static void gather(const struct search *search, struct window window, struct gathering *gathering)
{
    const struct chunk *chunk = gathering->chunk;
    struct span span = window.span;
    struct amounts room = most_room(search->blocks, &window);
    int64_t fit = amounts_fit(&room, &chunk->each);

    if (!fit || !blocks_have_labels(search->blocks, span, chunk->labels))
        return;
    for (guint half = 0; span.width > 1 && half < 2 && !has_enough(gathering); half++) {
        window.span = span_half(span, half);
        gather(search, window, gathering);
    }

    struct site *site = span.width == 1 ? search->blocks->sites->pdata[span.first] : NULL;

    /* Jobs that named no memory can have taken more than there is. */
    if (!site || room.of[METRIC_MEMORY] < 0
        || (search->request->exclusive && !is_vacant(search->blocks, site, window.row)))
        return;
    room = lens_room(lens_for(search->rules, window.row), site->owner, room);
    fit = amounts_fit(&room, &chunk->each);
    if (!fit)
        return;
    g_ptr_array_add(gathering->sites, site);
    gathering->pieces += search->policy == MATCH_EXACTNODE && !chunk->loose ? 1 : fit;
}

static void add_site(struct pool *pool, const struct blocks *blocks, struct window window,
                     const struct lens *lens, struct site *site)
{
    window.span = (struct span){site->position, 1};

    struct amounts room = lens_room(lens, site->owner, most_room(blocks, &window));

    room.of[METRIC_MEMORY] = MAX(room.of[METRIC_MEMORY], 0);
    pool_add(pool, site, (const char *const *)site->labels, &room)->in_use =
        !is_vacant(blocks, site, window.row);
}

/* As in the resolver, a chunk needs no more hosts to choose from than the request has pieces. */
static bool fill_pool(const struct search *search, const struct window *window, struct pool *pool)
{
    const struct request *request = search->request;
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    int64_t pieces = request_pieces(request);

    for (guint i = 0; i < request->chunks->len; i++) {
        g_autoptr(GPtrArray) sites = g_ptr_array_new();
        struct gathering gathering = {request_chunk(request, i), sites, pieces,
                                      request->chunks->len == 1
                                          && request->arrangement != ARRANGE_EVENLY};

        gather(search, *window, &gathering);
        if (gathering.pieces < gathering.chunk->count)
            return false;
        for (guint j = 0; j < sites->len; j++)
            if (g_hash_table_add(added, sites->pdata[j]))
                add_site(pool, search->blocks, *window, lens_for(search->rules, window->row),
                         sites->pdata[j]);
    }
    return true;
}

/* Of the window's free CPUs, the least loaded and then the lowest. */
static GArray *choose_cpus(const struct site *site, const struct window *window, guint wanted)
{
    guint end = window->cpu_count ? window->first_cpu + window->cpu_count : site->cpu_count;
    g_autofree uint8_t *loads = g_malloc(end);
    guint with_load[NO_BLOCK + 1] = {0};
    GArray *cpus = g_array_sized_new(FALSE, FALSE, sizeof(guint), wanted);
    guint most = 0;

    for (guint cpu = window->first_cpu; cpu < end; cpu++) {
        bool is_free = !site->closed[cpu] && !(site->columns[cpu] & only_row(window->row));

        with_load[loads[cpu] = is_free ? (uint8_t)load_of(site->columns[cpu]) : NO_BLOCK]++;
    }
    for (; with_load[most] < wanted; most++)
        wanted -= with_load[most];
    for (guint cpu = window->first_cpu; cpu < end; cpu++)
        if (loads[cpu] < most || (loads[cpu] == most && wanted && wanted--))
            g_array_append_val(cpus, cpu);
    return cpus;
}

static void clear_booking(void *booking)
{
    g_array_unref(((struct booking *)booking)->cpus);
}

/* What the job uses of a block may be free in a lower row than the whole block is. */
static void write_seating(struct seating *seating, const struct window *window,
                          const GArray *placement)
{
    row_set taken = 0;

    seating->bookings = g_array_sized_new(FALSE, FALSE, sizeof(struct booking), placement->len);
    g_array_set_clear_func(seating->bookings, clear_booking);
    for (guint i = 0; i < placement->len; i++) {
        const struct piece *piece = &g_array_index(placement, struct piece, i);
        struct site *site = piece->host->owner;
        struct booking booking = {
            site, piece->amounts,
            choose_cpus(site, window, (guint)(piece->amounts.of[METRIC_CPUS] / AMOUNT_ONE)),
            piece->terms};

        for (guint j = 0; j < booking.cpus->len; j++)
            taken |= site->columns[ranges_at(booking.cpus, j)];
        if (piece->terms.exclusive)
            for (guint cpu = 0; cpu < site->cpu_count; cpu++)
                taken |= site->columns[cpu];
        g_array_append_val(seating->bookings, booking);
    }
    seating->row = (guint)__builtin_ctzll(~taken);
}

static bool try_window(const struct search *search, const struct window *window)
{
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(GArray) placement = NULL;

    if (!fill_pool(search, window, pool)
        || resolve(pool, search->request, search->policy, &placement) != FITS)
        return false;
    if (search->seating)
        write_seating(search->seating, window, placement);
    return true;
}

static bool try_block(struct search *search, struct window window, row_set taken)
{
    row_set free = search->allowed & ~taken;

    if (load_of(taken) != search->load || !free || search->tries_left-- <= 0)
        return false;
    window.row = (guint)__builtin_ctzll(free);
    return try_window(search, &window);
}

/* All the runs of a site have the same memory and labels, so one that fails speaks for them all. */
static bool try_run_of_cpus(struct search *search, struct span span, guint size)
{
    const struct site *site = search->blocks->sites->pdata[span.first];
    row_set taken;

    for (guint first = 0; first + size <= site->cpu_count; first += size)
        if (site_rows_of_run(site, first, size, &taken) && load_of(taken) == search->load
            && (search->allowed & ~taken))
            return try_block(search, (struct window){span, 0, first, size}, taken);
    return false;
}

static bool might_hold(const struct search *search, struct span span)
{
    const struct block *block = block_at(search->blocks, span);
    const struct request *request = search->request;
    struct amounts room = block->most_room;

    if (block->cpus < request_cpus(request)
        || block->least_load[size_class(request_cpus(request))] > search->load
        || (search->policy == MATCH_EXACTNODE && block->open_sites < request->node_count))
        return false;
    room.of[METRIC_CPUS] = block->cpus * AMOUNT_ONE;
    for (guint i = 0; i < request->chunks->len; i++)
        if (!amounts_fit(&room, &request_chunk(request, i)->each)
            || !blocks_have_labels(search->blocks, span, request_chunk(request, i)->labels))
            return false;
    return true;
}

/* A block's parts are tried before the whole. */
static bool try_blocks_in(struct search *search, struct span span)
{
    if (search->tries_left <= 0 || !might_hold(search, span))
        return false;
    if (span.width == 1
            ? try_run_of_cpus(search, span, 1U << size_class(request_cpus(search->request)))
            : try_blocks_in(search, span_half(span, 0))
                  || try_blocks_in(search, span_half(span, 1)))
        return true;
    return try_block(search, (struct window){span}, block_at(search->blocks, span)->rows);
}

static bool try_blocks(struct search *search, guint most_load)
{
    search->tries_left = MOST_BLOCKS_TRIED;
    for (search->load = 0; search->load <= most_load; search->load++)
        if (try_blocks_in(search, whole_machine(search->blocks)))
            return true;
    return false;
}

static bool squeeze(const struct search *search)
{
    for (row_set rest = search->allowed; rest; rest &= rest - 1)
        if (try_window(search, &(struct window){whole_machine(search->blocks),
                                                (guint)__builtin_ctzll(rest)}))
            return true;
    return false;
}

/* Under the flexible policy the chunks double up only if these rows cannot hold them apart. */
static bool try_rows(struct search *search, enum match_policy policy, guint first, guint end)
{
    search->allowed = 0;
    for (guint row = first; row < end; row++)
        search->allowed |= only_row(row);
    if (!search->allowed)
        return false;
    search->policy = MATCH_EXACTNODE;
    if (policy == MATCH_FLEXIBLE && search->request->node_count > 1
        && (try_blocks(search, end - 1) || squeeze(search)))
        return true;
    search->policy = policy;
    /* A block would keep together what is to be dealt over the nodes. */
    return (search->request->arrangement != ARRANGE_EVENLY && try_blocks(search, end - 1))
        || squeeze(search);
}

/* The CPUs that are open to tenants, on all sites together. */
static int64_t open_cpus(struct matrix *matrix)
{
    const struct blocks *blocks = matrix_blocks(matrix);

    return block_at(blocks, whole_machine(blocks))->cpus;
}

bool seating_find(struct matrix *matrix, const struct request *request,
                  const struct seating_rules *rules, struct seating *seating)
{
    struct search search = {matrix_blocks(matrix), request, rules, .seating = seating};
    guint rows = MIN(matrix_row_count(matrix), rules->row_limit);
    enum match_policy policy = match_policy_for(request, rules->policy);

    return request_cpus(request) <= open_cpus(matrix)
        && (try_rows(&search, policy, 0, rows)
            || try_rows(&search, policy, rows, MIN(rows + 1, rules->row_limit)));
}

struct pool *seating_new_row_pool(struct matrix *matrix)
{
    const struct blocks *blocks = matrix_blocks(matrix);
    struct window window = {.row = MIN(matrix_row_count(matrix), MOST_ROWS - 1)};
    struct pool *pool = pool_new();

    for (guint i = 0; i < blocks->sites->len; i++)
        add_site(pool, blocks, window, NULL, blocks->sites->pdata[i]);
    return pool;
}

void seating_clear(struct seating *seating)
{
    g_clear_pointer(&seating->bookings, g_array_unref);
}
