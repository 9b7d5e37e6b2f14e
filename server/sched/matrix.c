#include "server/sched/matrix.h"

#include "lib/base/ranges.h"
#include "server/sched/blocks.h"

static void free_site(void *data)
{
    struct site *site = data;

    g_strfreev(site->labels);
    g_free(site->closed);
    g_free(site->columns);
    g_ptr_array_unref(site->seats);
    g_free(site);
}

static void free_seat(void *seat)
{
    g_array_unref(((struct seat *)seat)->cpus);
    g_free(seat);
}

static void free_tenant(void *data)
{
    struct tenant *tenant = data;

    g_ptr_array_unref(tenant->seats);
    g_hash_table_unref(tenant->rivals);
    g_free(tenant);
}

struct matrix *matrix_new(void)
{
    struct matrix matrix = {
        .sites = g_hash_table_new_full(NULL, NULL, free_site, NULL),
        .tenants = g_hash_table_new_full(job_key_hash, NULL, free_tenant, NULL),
        .moved = job_set_new(),
        .unplanned = job_set_new(),
    };

    return g_memdup2(&matrix, sizeof matrix);
}

void matrix_free(struct matrix *matrix)
{
    g_clear_pointer(&matrix->blocks, blocks_free);
    g_hash_table_unref(matrix->moved);
    g_hash_table_unref(matrix->unplanned);
    g_hash_table_unref(matrix->tenants);
    g_hash_table_unref(matrix->sites);
    g_free(matrix);
}

bool matrix_is_in_use(const struct matrix *matrix)
{
    return matrix->blocks || g_hash_table_size(matrix->tenants);
}

guint matrix_row_count(const struct matrix *matrix)
{
    guint count = MOST_ROWS;

    while (count && !matrix->tenants_in_row[count - 1])
        count--;
    return count;
}

const struct blocks *matrix_blocks(struct matrix *matrix)
{
    if (!matrix->blocks)
        matrix->blocks = blocks_new(matrix->sites);
    blocks_refresh(matrix->blocks);
    return matrix->blocks;
}

/* The columns follow from the seats. An administrator may have set np below a CPU that is taken. */
static void redraw(struct matrix *matrix, struct site *site)
{
    for (guint cpu = 0; cpu < site->cpu_count; cpu++)
        site->columns[cpu] = 0;
    for (guint i = 0; i < site->seats->len; i++) {
        const struct seat *seat = site->seats->pdata[i];

        for (guint j = 0; j < seat->cpus->len && ranges_at(seat->cpus, j) < site->cpu_count; j++)
            site->columns[ranges_at(seat->cpus, j)] |= only_row(seat->tenant->row);
    }
    if (matrix->blocks)
        blocks_note_change(matrix->blocks, site);
}

struct site *matrix_add_site(struct matrix *matrix, void *owner)
{
    struct site *site = g_memdup2(&(struct site){owner, .seats = g_ptr_array_new()}, sizeof *site);

    g_hash_table_add(matrix->sites, site);
    g_clear_pointer(&matrix->blocks, blocks_free);
    return site;
}

void matrix_remove_site(struct matrix *matrix, struct site *site)
{
    g_clear_pointer(&matrix->blocks, blocks_free);
    g_hash_table_remove(matrix->sites, site);
}

void site_set_labels(struct matrix *matrix, struct site *site, const char *const *labels)
{
    if (site->labels && g_strv_equal((const char *const *)site->labels, labels))
        return;
    g_clear_pointer(&matrix->blocks, blocks_free);
    g_strfreev(site->labels);
    site->labels = g_strdupv((char **)labels);
}

void site_set_room(struct matrix *matrix, struct site *site, guint cpu_count, bool *closed,
                   const struct amounts *room)
{
    g_free(site->closed);
    site->closed = closed;
    site->columns = g_renew(row_set, site->columns, cpu_count);
    site->cpu_count = cpu_count;
    site->room = *room;
    redraw(matrix, site);
}

struct tenant *matrix_add_tenant(struct matrix *matrix, struct job_key job, guint row)
{
    struct tenant *tenant = g_new(struct tenant, 1);

    *tenant = (struct tenant){job,
                              row,
                              false,
                              g_ptr_array_new_with_free_func(free_seat),
                              job_set_new(),
                              .rows_run = only_row(row),
                              .rows_in_turn = only_row(row)};
    g_hash_table_add(matrix->tenants, tenant);
    matrix->tenants_in_row[row]++;
    return tenant;
}

void tenant_add_seat(struct matrix *matrix, struct tenant *tenant, struct site *site, GArray *cpus)
{
    struct seat *seat = g_memdup2(&(struct seat){tenant, site, g_array_ref(cpus)}, sizeof *seat);

    for (guint i = 0; i < site->seats->len; i++) {
        const struct seat *other = site->seats->pdata[i];

        if (ranges_overlap(other->cpus, cpus)) {
            g_hash_table_add(tenant->rivals, other->tenant);
            g_hash_table_add(other->tenant->rivals, tenant);
        }
    }
    g_ptr_array_add(tenant->seats, seat);
    g_ptr_array_add(site->seats, seat);
    redraw(matrix, site);
}

static void unplan_with_rivals(struct matrix *matrix, struct tenant *tenant)
{
    g_hash_table_add(matrix->unplanned, tenant);
    SET_FOREACH (struct tenant, rival, tenant->rivals)
        g_hash_table_add(matrix->unplanned, rival);
}

void tenant_set_active(struct matrix *matrix, struct tenant *tenant, bool active)
{
    if (tenant->active != active)
        unplan_with_rivals(matrix, tenant);
    tenant->active = active;
}

row_set tenant_rival_rows(const struct tenant *tenant, bool only_active)
{
    row_set rows = 0;

    SET_FOREACH (struct tenant, rival, tenant->rivals)
        if (rival->active || !only_active)
            rows |= only_row(rival->row);
    return rows;
}

double tenant_share(const struct tenant *tenant)
{
    return tenant->active ? turns_share(tenant->turns.slots ? &tenant->turns : &tenant->planned)
                          : 0;
}

static int compare_heights(const void *a, const void *b)
{
    const struct tenant *x = a;
    const struct tenant *y = b;

    return x->row != y->row ? (int)x->row - (int)y->row : job_key_compare(x->job, y->job);
}

static void add_rivals_above(GTree *tenants, const struct tenant *tenant)
{
    SET_FOREACH (struct tenant, rival, tenant->rivals)
        if (rival->row > tenant->row)
            g_tree_insert(tenants, rival, NULL);
}

static void move_to_row(struct matrix *matrix, struct tenant *tenant, guint row)
{
    matrix->tenants_in_row[tenant->row]--;
    matrix->tenants_in_row[row]++;
    tenant->row = row;
    for (guint i = 0; i < tenant->seats->len; i++)
        redraw(matrix, ((struct seat *)tenant->seats->pdata[i])->site);
    g_hash_table_add(matrix->moved, tenant);
    g_hash_table_add(matrix->unplanned, tenant);
}

/* One that moves makes room only for those above it, so from the bottom up each is tried once. */
static void settle_downwards(struct matrix *matrix, GTree *loose)
{
    while (g_tree_nnodes(loose)) {
        struct tenant *tenant = g_tree_node_key(g_tree_node_first(loose));
        guint lowest = (guint)__builtin_ctzll(~tenant_rival_rows(tenant, false));

        g_tree_remove(loose, tenant);
        if (lowest < tenant->row) {
            add_rivals_above(loose, tenant);
            move_to_row(matrix, tenant, lowest);
        }
    }
}

void matrix_remove_tenant(struct matrix *matrix, struct tenant *tenant)
{
    g_autoptr(GTree) loose = g_tree_new(compare_heights);

    add_rivals_above(loose, tenant);
    unplan_with_rivals(matrix, tenant);
    SET_FOREACH (struct tenant, rival, tenant->rivals)
        g_hash_table_remove(rival->rivals, tenant);
    for (guint i = 0; i < tenant->seats->len; i++) {
        struct seat *seat = tenant->seats->pdata[i];

        g_ptr_array_remove(seat->site->seats, seat);
        redraw(matrix, seat->site);
    }
    matrix->tenants_in_row[tenant->row]--;
    g_hash_table_remove(matrix->moved, tenant);
    g_hash_table_remove(matrix->unplanned, tenant);
    g_hash_table_remove(matrix->tenants, tenant);
    settle_downwards(matrix, loose);
}
