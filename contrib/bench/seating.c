/* Times the placing of jobs in a gang matrix of 10,000 nodes of 64 CPUs and 4 rows.
 *
 * It fills the matrix with jobs of mixed sizes. Then it ends jobs at random and places others, so
 * that the matrix stays about 90% full and is as ragged as use makes it. A placement is the search
 * and the entry in the matrix and its index. It runs the server's own code, without a store or a
 * network. */
#include <stdio.h>

#include "server/sched/rotation.h"
#include "server/sched/seating.h"

#define NODES 10000
#define NODE_CPUS 64
#define ROWS 4
#define FULL_PERCENT 90
#define PLACEMENTS 20000

static const struct shape {
    const char *resource;
    const char *value;
    int weight;
} shapes[] = {
    {"ncpus", "1", 25},        {"ncpus", "12", 20},       {"nodes", "1:ppn=64", 15},
    {"procs", "100", 10},      {"nodes", "4:ppn=16", 10}, {"nodes", "6:ppn=64:fast", 8},
    {"nodes", "16:ppn=64", 8}, {"nodes", "64:ppn=64", 3}, {"nodes", "500:ppn=64", 1},
};

struct bench {
    struct matrix *matrix;
    GRand *random;
    GPtrArray *tenants;
    int64_t cpus_taken;
    uint64_t last_job;
    struct request *requests[G_N_ELEMENTS(shapes)];
    GArray *times_us[G_N_ELEMENTS(shapes) + 1]; /* the last is for all */
    int waits;
};

static void add_nodes(struct matrix *matrix)
{
    for (int i = 0; i < NODES; i++) {
        g_autofree char *name = g_strdup_printf("n%d", i);
        struct site *site = matrix_add_site(matrix, NULL);

        site_set_labels(matrix, site, (const char *[]){name, i >= NODES / 2 ? "fast" : NULL, NULL});
        site_set_room(matrix, site, NODE_CPUS, g_new0(bool, NODE_CPUS), &(struct amounts){0});
    }
}

static bool place(struct bench *bench, const struct request *request)
{
    g_auto(Seating) seating = {0};

    if (!seating_find(bench->matrix, request, &(struct seating_rules){MATCH_FLEXIBLE, ROWS},
                      &seating))
        return false;

    struct tenant *tenant =
        matrix_add_tenant(bench->matrix, (struct job_key){++bench->last_job}, seating.row);

    for (guint i = 0; i < seating.bookings->len; i++) {
        const struct booking *booking = &g_array_index(seating.bookings, struct booking, i);

        tenant_add_seat(bench->matrix, tenant, booking->site, booking->cpus);
    }
    tenant_set_active(bench->matrix, tenant, true);
    matrix_blocks(bench->matrix);
    g_ptr_array_add(bench->tenants, tenant);
    bench->cpus_taken += request_cpus(request);
    return true;
}

static void place_one(struct bench *bench, bool timed)
{
    size_t shape = 0;

    for (int dice = g_rand_int_range(bench->random, 0, 100); dice >= shapes[shape].weight; shape++)
        dice -= shapes[shape].weight;

    gint64 start_us = g_get_monotonic_time();
    bool placed = place(bench, bench->requests[shape]);
    gint64 took_us = g_get_monotonic_time() - start_us;

    if (!timed)
        return;
    bench->waits += !placed;
    g_array_append_val(bench->times_us[shape], took_us);
    g_array_append_val(bench->times_us[G_N_ELEMENTS(shapes)], took_us);
}

static void end_one(struct bench *bench)
{
    struct tenant *tenant = g_ptr_array_steal_index_fast(
        bench->tenants, (guint)g_rand_int_range(bench->random, 0, (int)bench->tenants->len));

    for (guint i = 0; i < tenant->seats->len; i++)
        bench->cpus_taken -= ((struct seat *)tenant->seats->pdata[i])->cpus->len;
    matrix_remove_tenant(bench->matrix, tenant);
    matrix_blocks(bench->matrix);
}

static bool is_full(const struct bench *bench)
{
    return bench->cpus_taken * 100 > (int64_t)NODES * NODE_CPUS * ROWS * FULL_PERCENT;
}

static int compare_times(const void *a, const void *b)
{
    return (int)(*(const gint64 *)a - *(const gint64 *)b);
}

static void report(const char *resource, const char *value, GArray *times_us)
{
    g_array_sort(times_us, compare_times);

    gint64 median_us = g_array_index(times_us, gint64, times_us->len / 2);
    gint64 tail_us = g_array_index(times_us, gint64, times_us->len * 99 / 100);

    printf("| %s%s%s | %u | %.3f | %.3f |\n", resource, *value ? "=" : "", value, times_us->len,
           (double)median_us / 1000, (double)tail_us / 1000);
    g_array_unref(times_us);
}

static void report_planning(const struct bench *bench)
{
    g_autoptr(GHashTable) planned = g_hash_table_new(NULL, NULL);
    gint64 longest_us = 0;
    guint largest = 0;

    SET_FOREACH (struct tenant, tenant, bench->matrix->tenants) {
        if (g_hash_table_contains(planned, tenant))
            continue;

        gint64 start_us = g_get_monotonic_time();
        g_autoptr(GPtrArray) circle = rotation_plan(tenant, G_USEC_PER_SEC, 0);

        longest_us = MAX(longest_us, g_get_monotonic_time() - start_us);
        largest = MAX(largest, circle->len);
        for (guint i = 0; i < circle->len; i++)
            g_hash_table_add(planned, circle->pdata[i]);
    }
    printf("%d found no place. At the end %u jobs are in %u rows. The largest circle has %u, and "
           "planning its turns takes %.1f ms.\n",
           bench->waits, bench->tenants->len, matrix_row_count(bench->matrix), largest,
           (double)longest_us / 1000);
}

int main(void)
{
    struct bench bench = {matrix_new(), g_rand_new_with_seed(1), g_ptr_array_new()};

    add_nodes(bench.matrix);
    for (size_t i = 0; i <= G_N_ELEMENTS(shapes); i++)
        bench.times_us[i] = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_auto(Attrs) job = {0};

        attrs_set_member(&job, "Resource_List", shapes[i].resource, shapes[i].value);
        bench.requests[i] = request_from_job(&job, NULL);
    }
    while (!is_full(&bench))
        place_one(&bench, false);
    for (int i = 0; i < PLACEMENTS; i++) {
        while (is_full(&bench))
            end_one(&bench);
        place_one(&bench, true);
    }
    puts("| Request | Placements | Median (ms) | 99th percentile |\n| --- | --- | --- | --- |");
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        report(shapes[i].resource, shapes[i].value, bench.times_us[i]);
        request_free(bench.requests[i]);
    }
    report("All", "", bench.times_us[G_N_ELEMENTS(shapes)]);
    report_planning(&bench);
    g_ptr_array_unref(bench.tenants);
    g_rand_free(bench.random);
    matrix_free(bench.matrix);
    return EXIT_SUCCESS;
}
