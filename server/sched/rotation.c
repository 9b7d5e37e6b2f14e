#include "server/sched/rotation.h"

static int compare_jobs(const void *a, const void *b)
{
    const struct tenant *x = *(struct tenant *const *)a;
    const struct tenant *y = *(struct tenant *const *)b;

    return job_key_compare(x->job, y->job);
}

static GPtrArray *find_circle(struct tenant *first)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *circle = g_ptr_array_new();

    g_hash_table_add(seen, first);
    g_ptr_array_add(circle, first);
    for (guint i = 0; i < circle->len; i++)
        SET_FOREACH (struct tenant, rival, ((struct tenant *)circle->pdata[i])->rivals)
            if (rival->active && g_hash_table_add(seen, rival))
                g_ptr_array_add(circle, rival);
    g_ptr_array_sort(circle, compare_jobs);
    return circle;
}

/* Up to all the other rows may compete for a row's spare slot, so this many rounds divide evenly
 * among them. From 6 rows on, that would be too long a period. */
static guint count_rounds(guint row_count)
{
    static const guint even[] = {1, 1, 1, 2, 6, 12};

    return row_count < G_N_ELEMENTS(even) ? even[row_count] : LONGEST_PERIOD / row_count;
}

static int compare_time_given(const void *a, const void *b)
{
    int more = __builtin_popcountll((*(struct tenant *const *)a)->planned.slots)
             - __builtin_popcountll((*(struct tenant *const *)b)->planned.slots);

    return more ?: compare_jobs(a, b);
}

static bool a_rival_has(const struct tenant *tenant, uint64_t slot)
{
    SET_FOREACH (struct tenant, rival, tenant->rivals)
        if (rival->active && rival->planned.slots & slot)
            return true;
    return false;
}

/* A row's slot goes to its own tenants, and then to others, those with the least time first. */
static void deal_row(const GPtrArray *circle, const row_set *rival_rows, guint row,
                     guint first_slot, guint row_count, guint period)
{
    g_autoptr(GPtrArray) guests = g_ptr_array_new();

    for (guint i = 0; i < circle->len; i++)
        if (!((rival_rows[i] | only_row(((struct tenant *)circle->pdata[i])->row)) & only_row(row)))
            g_ptr_array_add(guests, circle->pdata[i]);
    for (guint slot = first_slot; slot < period; slot += row_count) {
        g_ptr_array_sort(guests, compare_time_given);
        for (guint i = 0; i < guests->len; i++) {
            struct tenant *guest = guests->pdata[i];

            if (!a_rival_has(guest, UINT64_C(1) << slot)) {
                guest->planned.slots |= UINT64_C(1) << slot;
                guest->rows_run |= only_row(row);
            }
        }
    }
}

static guint rank_of(guint row, row_set rows)
{
    return (guint)__builtin_popcountll(rows & (only_row(row) - 1));
}

/* Returns the period. */
static guint deal_slots(const GPtrArray *circle)
{
    g_autofree row_set *rival_rows = g_new(row_set, circle->len);
    row_set rows = 0;

    for (guint i = 0; i < circle->len; i++) {
        rows |= only_row(((struct tenant *)circle->pdata[i])->row);
        rival_rows[i] = tenant_rival_rows(circle->pdata[i], true);
    }

    guint row_count = (guint)__builtin_popcountll(rows);
    guint period = row_count * count_rounds(row_count);

    for (guint i = 0; i < circle->len; i++) {
        struct tenant *tenant = circle->pdata[i];

        tenant->rows_in_turn = rows;
        tenant->rows_run = only_row(tenant->row);
        tenant->planned.slots = 0;
        for (guint slot = rank_of(tenant->row, rows); slot < period; slot += row_count)
            tenant->planned.slots |= UINT64_C(1) << slot;
    }
    for (guint row = 0; row < MOST_ROWS; row++)
        if (rows & only_row(row))
            deal_row(circle, rival_rows, row, rank_of(row, rows), row_count, period);
    return period;
}

static bool is_in_first_row(const struct tenant *tenant)
{
    return rank_of(tenant->row, tenant->rows_in_turn) == 0;
}

/* New rows come before the first has its next turn, so short jobs could put that off for ever.
 * Gives a tenant of the first row that has waited for more than a round; or NULL. */
static const struct tenant *find_overdue(const GPtrArray *circle, int64_t from_us)
{
    const struct tenant *overdue = NULL;

    for (guint i = 0; i < circle->len; i++) {
        struct tenant *tenant = circle->pdata[i];
        const struct turns *old = &tenant->turns;
        int64_t since_us = tenant->planned.from_us;
        bool waits =
            old->slots && !turns_run_at(old, from_us) && !turns_time_us(old, since_us, from_us);

        tenant->waited_us = waits ? tenant->waited_us + from_us - since_us : 0;
        if (is_in_first_row(tenant)
            && tenant->waited_us > old->slice_us * __builtin_popcountll(tenant->rows_in_turn))
            overdue = tenant;
    }
    return overdue;
}

/* Whether the present slot was of the last row, and that is gone. The first row then begins a
 * whole slot, or a stream of short jobs would leave it nothing but the ends of theirs. */
static bool round_ends_early(const GPtrArray *circle, guint period, int64_t from_us)
{
    bool first_row_is_next = false;

    for (guint i = 0; i < circle->len; i++) {
        const struct tenant *tenant = circle->pdata[i];
        const struct turns *old = &tenant->turns;
        bool keeps_share = (guint)__builtin_popcountll(old->slots) * period
                        == (guint)__builtin_popcountll(tenant->planned.slots) * old->period;

        if (turns_run_at(old, from_us))
            return false;
        first_row_is_next |=
            is_in_first_row(tenant) && !keeps_share && turns_run_at(old, from_us + old->slice_us);
    }
    return first_row_is_next;
}

/* With which slots begin when they did. */
static int64_t old_phase(const GPtrArray *circle, int64_t slice_us)
{
    for (guint i = 0; i < circle->len; i++) {
        const struct turns *old = &((const struct tenant *)circle->pdata[i])->turns;

        if (old->period > 1 && old->slice_us == slice_us)
            return old->phase_us;
    }
    return 0;
}

/* First that those who run go on, then that turns stay as they are, then that who was next is. */
static int64_t continuity(const GPtrArray *circle, guint delay, int64_t from_us)
{
    int64_t weight = circle->len + 1;
    int64_t score = 0;

    for (guint i = 0; i < circle->len; i++) {
        const struct tenant *tenant = circle->pdata[i];
        const struct turns *old = &tenant->turns;
        struct turns fresh = turns_delayed(&tenant->planned, delay);
        bool runs = turns_run_at(&fresh, from_us);

        score += (runs && turns_run_at(old, from_us)) * weight * weight
               + turns_equal(&fresh, old) * weight
               + (runs && turns_run_at(old, from_us + old->slice_us));
    }
    return score;
}

static guint choose_delay(const GPtrArray *circle, guint period, const struct tenant *overdue,
                          int64_t from_us)
{
    int64_t best_score = -1;
    guint best = 0;

    for (guint delay = 0; delay < period; delay++) {
        struct turns due = overdue ? turns_delayed(&overdue->planned, delay) : turns_always();
        int64_t score = turns_run_at(&due, from_us) ? continuity(circle, delay, from_us) : -1;

        if (score > best_score) {
            best_score = score;
            best = delay;
        }
    }
    return best;
}

GPtrArray *rotation_plan(struct tenant *tenant, int64_t slice_us, int64_t from_us)
{
    GPtrArray *circle = find_circle(tenant);
    guint period = deal_slots(circle);
    const struct tenant *overdue = find_overdue(circle, from_us);
    int64_t phase_us = overdue || round_ends_early(circle, period, from_us)
                         ? (slice_us - from_us % slice_us) % slice_us
                         : old_phase(circle, slice_us);

    for (guint i = 0; i < circle->len; i++) {
        struct tenant *member = circle->pdata[i];

        member->planned = turns_make(member->planned.slots, period, slice_us, phase_us);
    }

    guint delay = choose_delay(circle, period, overdue, from_us);

    for (guint i = 0; i < circle->len; i++) {
        struct tenant *member = circle->pdata[i];

        member->planned = turns_delayed(&member->planned, delay);
        member->planned.from_us = from_us;
    }
    return circle;
}
