/* The gang matrix: the worked examples, and its rules through random arrivals, ends and failures.
 * A failure names its seed; MATRIX_SEED=N runs that one alone. */
#include <string.h>

#include "lib/base/ranges.h"
#include "server/sched/rotation.h"
#include "server/sched/seating.h"
#include "tests/unit/suites.h"

#define SEEDS 1500
#define STEPS 60
#define MOST_NODES 9
#define SLICE_US 100000
#define GB amount_from(METRIC_MEMORY, INT64_C(1) << 30)

struct machine_node {
    struct site *site;
    guint cpus;
    bool down;
    uint32_t ordinary; /* a bit for each CPU that an ordinary job has */
    int64_t memory;    /* that is left */
};

/* A machine without daemons. Jobs are named by letters. */
static struct {
    struct matrix *matrix;
    struct machine_node nodes[MOST_NODES];
    guint node_count;
    struct seating_rules rules;
    struct tenant *jobs['Z' + 1];
    struct seating seatings['Z' + 1];
    int64_t now_us;
} machine;

static void renew(struct machine_node *node)
{
    bool *closed = g_new0(bool, node->cpus);

    for (guint cpu = 0; cpu < node->cpus; cpu++)
        closed[cpu] = node->ordinary >> cpu & 1;
    site_set_room(machine.matrix, node->site, node->down ? 0 : node->cpus, closed,
                  &(struct amounts){{[METRIC_MEMORY] = node->memory}});
}

static void add_node(guint cpus, const char *property)
{
    struct machine_node *node = &machine.nodes[machine.node_count++];
    g_autofree char *name = g_strdup_printf("n%u", machine.node_count);

    *node = (struct machine_node){matrix_add_site(machine.matrix, node), cpus, .memory = 16 * GB};
    site_set_labels(machine.matrix, node->site, (const char *[]){name, property, NULL});
    renew(node);
}

static void set_up(void)
{
    memset(&machine, 0, sizeof machine);
    machine.matrix = matrix_new();
    machine.rules = (struct seating_rules){MATCH_FLEXIBLE, 4};
}

static void tear_down(void)
{
    for (int job = 'A'; job <= 'Z'; job++)
        seating_clear(&machine.seatings[job]);
    matrix_free(machine.matrix);
}

/* Eight CPUs, in nodes of 1, 2, 4 or 8. */
static void add_eight_cpus(int shape)
{
    for (guint cpus = 0; cpus < 8; cpus += 1U << shape)
        add_node(1U << shape, NULL);
}

static void plan(void)
{
    SET_FOREACH (struct tenant, tenant, machine.matrix->unplanned) {
        g_autoptr(GPtrArray) circle =
            tenant->active ? rotation_plan(tenant, SLICE_US, machine.now_us) : NULL;

        for (guint i = 0; circle && i < circle->len; i++)
            ((struct tenant *)circle->pdata[i])->turns =
                ((struct tenant *)circle->pdata[i])->planned;
    }
    g_hash_table_remove_all(machine.matrix->unplanned);
}

static struct booking *booking_of(int job, guint index)
{
    return &g_array_index(machine.seatings[job].bookings, struct booking, index);
}

static void count_memory(int job, int sign)
{
    for (guint i = 0; i < machine.seatings[job].bookings->len; i++) {
        struct machine_node *node = booking_of(job, i)->site->owner;

        node->memory -= sign * booking_of(job, i)->amounts.of[METRIC_MEMORY];
        renew(node);
    }
}

static struct request *make_request(const char *resources)
{
    g_auto(GStrv) items = g_strsplit(resources, ",", -1);
    g_auto(Attrs) job = {0};

    for (char **item = items; *item; item++) {
        g_auto(GStrv) pair = g_strsplit(*item, "=", 2);

        attrs_set_member(&job, "Resource_List", pair[0], pair[1]);
    }
    return request_from_job(&job, NULL);
}

static bool arrive(int job, const char *resources)
{
    g_autoptr(Request) request = make_request(resources);
    struct seating *seating = &machine.seatings[job];

    if (!seating_find(machine.matrix, request, &machine.rules, seating))
        return false;
    machine.jobs[job] =
        matrix_add_tenant(machine.matrix, (struct job_key){(uint64_t)job}, seating->row);
    for (guint i = 0; i < seating->bookings->len; i++) {
        const struct booking *booking = booking_of(job, i);
        g_autofree char *range = g_strdup_printf("0-%u", booking->site->cpu_count - 1);
        g_autoptr(GArray) all = ranges_parse(booking->site->cpu_count > 1 ? range : "0");

        tenant_add_seat(machine.matrix, machine.jobs[job], booking->site,
                        booking->terms.exclusive ? all : booking->cpus);
    }
    tenant_set_active(machine.matrix, machine.jobs[job], true);
    count_memory(job, 1);
    plan();
    return true;
}

static void end(int job)
{
    matrix_remove_tenant(machine.matrix, g_steal_pointer(&machine.jobs[job]));
    count_memory(job, -1);
    seating_clear(&machine.seatings[job]);
    plan();
}

static bool has_cpu(const struct seat *seat, guint cpu)
{
    for (guint i = 0; i < seat->cpus->len; i++)
        if (ranges_at(seat->cpus, i) == cpu)
            return true;
    return false;
}

/* A word for each row, in lower case where a job runs outside its own. */
static char *draw(void)
{
    GString *text = g_string_new(NULL);

    for (guint row = 0; row < matrix_row_count(machine.matrix); row++) {
        g_string_append(text, row ? " " : "");
        for (const struct machine_node *node = machine.nodes;
             node < machine.nodes + machine.node_count; node++)
            for (guint cpu = 0; cpu < node->cpus; cpu++) {
                char symbol = '.';

                for (guint i = 0; i < node->site->seats->len; i++) {
                    const struct seat *seat = node->site->seats->pdata[i];
                    const struct tenant *tenant = seat->tenant;

                    if (has_cpu(seat, cpu) && tenant->rows_run & only_row(row))
                        symbol = (char)(tenant->job.number + (tenant->row == row ? 0 : 'a' - 'A'));
                }
                g_string_append_c(text, symbol);
            }
    }
    return g_string_free(text, FALSE);
}

static char *shares(const char *jobs)
{
    GString *text = g_string_new(NULL);

    for (; *jobs; jobs++)
        g_string_append_printf(text, "%s%.2f", text->len ? " " : "",
                               tenant_share(machine.jobs[(int)*jobs]));
    return g_string_free(text, FALSE);
}

/* Of all CPUs over all time, in thousandths. */
static int busy(void)
{
    double cpus = 0;

    for (int job = 'A'; job <= 'Z'; job++)
        for (guint i = 0; machine.jobs[job] && i < machine.seatings[job].bookings->len; i++)
            cpus += booking_of(job, i)->cpus->len * tenant_share(machine.jobs[job]);
    return (int)(1000 * cpus / 8 + 0.5);
}

START_TEST(jobs_get_buddy_blocks_run_in_idle_rows_and_merge)
{
    static const char *const sizes[] = {"procs=4", "procs=3", "procs=8", "procs=2", "procs=1"};

    add_eight_cpus(_i);
    for (int job = 'A'; job <= 'E'; job++)
        ck_assert(arrive(job, sizes[job - 'A']));
    assert_text(draw(), "AAAABBBE CCCCCCCC DD..bbbe");
    assert_text(shares("ABCDE"), "0.33 0.67 0.33 0.33 0.67");
    ck_assert_int_eq(busy(), 917);
    end('A');
    assert_text(draw(), "DD..BBBE CCCCCCCC");
    assert_text(shares("BCDE"), "0.50 0.50 0.50 0.50");
    ck_assert_int_eq(busy(), 875);
}

START_TEST(a_job_is_squeezed_in_where_no_block_is_free)
{
    add_eight_cpus(_i);
    machine.rules.row_limit = 1;
    for (int job = 'A'; job <= 'H'; job++)
        ck_assert(arrive(job, "procs=1"));
    end('B');
    end('C');
    end('F');
    ck_assert(!arrive('X', "procs=4"));
    ck_assert(arrive('X', "procs=3"));
    assert_text(draw(), "AXXDEXGH");
}

START_TEST(the_memory_of_all_rows_must_fit)
{
    add_eight_cpus(3);
    ck_assert(arrive('A', "ncpus=8,mem=6gb") && arrive('B', "ncpus=8,mem=8gb"));
    ck_assert(!arrive('C', "ncpus=8,mem=4gb"));
    ck_assert(arrive('C', "ncpus=8,mem=2gb"));
}

/* Runs whole-machine jobs A and B, and gives the seconds at which they end. */
static char *race(int64_t a_s, int64_t b_arrives_s, int64_t b_s)
{
    int64_t left_us[] = {a_s * G_USEC_PER_SEC, b_s * G_USEC_PER_SEC};
    double ended_s[2] = {0};

    add_eight_cpus(1);
    arrive('A', "procs=8");
    while (left_us[0] || left_us[1]) {
        if (machine.now_us == b_arrives_s * G_USEC_PER_SEC)
            arrive('B', "procs=8");
        machine.now_us += SLICE_US;
        for (int i = 0; i < 2; i++)
            if (machine.jobs['A' + i])
                left_us[i] -= turns_time_us(&machine.jobs['A' + i]->turns,
                                            machine.now_us - SLICE_US, machine.now_us);
        for (int i = 0; i < 2; i++)
            if (machine.jobs['A' + i] && !left_us[i]) {
                ended_s[i] = (double)machine.now_us / G_USEC_PER_SEC;
                end('A' + i);
            }
    }
    return g_strdup_printf("%.0f %.0f", ended_s[0], ended_s[1]);
}

START_TEST(a_short_job_gains_and_two_long_ones_lose)
{
    assert_text(_i ? race(100, 0, 100) : race(100, 10, 10), _i ? "200 200" : "110 30");
}

START_TEST(a_new_row_starts_where_the_load_is_least)
{
    add_eight_cpus(_i);
    arrive('A', "procs=8");
    arrive('B', "procs=4");
    arrive('C', "procs=4");
    arrive('D', "procs=4");
    end('C');
    arrive('E', "procs=2");
    assert_text(draw(), "AAAAAAAA BBBBEE.. DDDDee..");
}

START_TEST(rivals_alternate_in_a_slot_that_both_could_have)
{
    add_eight_cpus(1);
    arrive('A', "procs=8");
    for (int job = 'B'; job <= 'D'; job++)
        arrive(job, "nodes=n1:ppn=2");
    arrive('E', "nodes=n4:ppn=2");
    arrive('F', "nodes=n4:ppn=2");
    assert_text(shares("ABCDEF"), "0.25 0.25 0.25 0.25 0.38 0.38");
}

START_TEST(a_job_rotates_only_with_those_that_it_is_linked_to)
{
    add_eight_cpus(1);
    for (int job = 'A'; job <= 'F'; job++)
        arrive(job, job <= 'C' ? "nodes=n1:ppn=2" : job <= 'E' ? "nodes=n2:ppn=2" : "nodes=n3");
    assert_text(shares("ABCDEF"), "0.33 0.33 0.33 0.50 0.50 1.00");
}

/* If each change began the round anew, the first row would get all the time. */
START_TEST(changes_within_each_slot_leave_rivals_equal)
{
    int64_t run_us[3] = {0};

    add_eight_cpus(1);
    for (int job = 'A'; job <= 'C'; job++)
        arrive(job, "procs=8");
    for (int step = 0; step < 3000; step++) {
        if (step % 7 == 0)
            arrive('X', "procs=1");
        if (step % 7 == 3)
            end('X');
        machine.now_us += SLICE_US / 5;
        for (int i = 0; i < 3; i++)
            run_us[i] += turns_time_us(&machine.jobs['A' + i]->turns, machine.now_us - SLICE_US / 5,
                                       machine.now_us);
    }
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol((double)run_us[i] / (double)machine.now_us, 0.31, 0.05);
}

/* Short jobs, from X on, end within their slots, and each is followed by another a moment later. */
START_TEST(streams_of_short_jobs_leave_long_ones_their_share)
{
    int64_t step_us = SLICE_US / 20;
    int64_t length_us = (1 + _i % 10 * 3) * step_us;
    int long_jobs = 2 + _i / 10 % 2;
    int streams = 1 + _i / 20;
    int64_t run_us['Z' + 1] = {0};

    add_eight_cpus(1);
    machine.rules.row_limit = 8;
    for (int job = 'A'; job < 'A' + long_jobs; job++)
        arrive(job, "procs=8");
    for (int step = 0; step < 4000; step++, machine.now_us += step_us) {
        for (int job = 'X'; job < 'X' + streams; job++)
            if (!machine.jobs[job]) {
                arrive(job, "procs=8");
                run_us[job] = 0;
            } else if (run_us[job] == length_us) {
                end(job);
            }
        for (int job = 'A'; job <= 'Z'; job++)
            if (machine.jobs[job] && turns_run_at(&machine.jobs[job]->turns, machine.now_us))
                run_us[job] += step_us;
    }
    for (int job = 'A'; job < 'A' + long_jobs; job++) {
        ck_assert_double_eq_tol((double)run_us[job] / (double)run_us['A'], 1, 0.05);
        ck_assert_double_gt((double)run_us[job] / (double)machine.now_us,
                            (streams > 1 ? 0.6 : 1) / (long_jobs + streams));
    }
}

static char *random_request(GRand *random)
{
    static const char *const places[] = {"free", "scatter", "pack", "excl", "scatter:excl"};
    int count = g_rand_int_range(random, 1, 5);
    int cpus = g_rand_int_range(random, 1, 5);
    int node = g_rand_int_range(random, 1, (int)machine.node_count + 1);

    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
        return g_strdup_printf("procs=%d", count * cpus);
    case 1:
        return g_strdup_printf("nodes=%d:ppn=%d:fast", count, cpus);
    case 2:
        return g_strdup_printf("nodes=n%d:ppn=%d+%d", node, cpus, count);
    case 3:
        return g_strdup_printf("nodes=%d:ppn=%d,pmem=%dgb", count, cpus, node % 4 + 1);
    case 4:
        return g_strdup_printf("ncpus=%d", cpus);
    case 5:
        return g_strdup_printf("select=%d:ncpus=%d,place=%s", count, cpus,
                               places[node % G_N_ELEMENTS(places)]);
    case 6:
        return g_strdup_printf("nodes=%d:ppn=%d,hostlist=n%d+n%d+%s", count, cpus, node, count,
                               cpus % 2 ? "n1*" : "fast");
    default:
        return g_strdup_printf("nodes=%d:ppn=%d", count, cpus);
    }
}

static row_set rows_on_cpu(const struct machine_node *node, guint cpu, guint *count)
{
    row_set rows = 0;

    *count = 0;
    for (guint i = 0; i < node->site->seats->len; i++)
        if (has_cpu(node->site->seats->pdata[i], cpu)) {
            rows |= only_row(((struct seat *)node->site->seats->pdata[i])->tenant->row);
            ++*count;
        }
    return rows;
}

/* The resolver's word on a whole row, with no blocks and no index. */
static bool fits_in_row(const struct request *request, guint row)
{
    g_autoptr(Pool) pool = pool_new();
    guint count;

    for (struct machine_node *node = machine.nodes; node < machine.nodes + machine.node_count;
         node++) {
        struct amounts room = {{[METRIC_MEMORY] = node->memory}};

        for (guint cpu = 0; !node->down && cpu < node->cpus; cpu++)
            if (!(node->ordinary >> cpu & 1) && !(rows_on_cpu(node, cpu, &count) & only_row(row)))
                room.of[METRIC_CPUS] += AMOUNT_ONE;
        pool_add(pool, node, (const char *const *)node->site->labels, &room)->in_use =
            room.of[METRIC_CPUS] < node->cpus * AMOUNT_ONE;
    }
    return resolve(pool, request, machine.rules.policy, NULL) == FITS;
}

/* NULL if it was given what it asked for, and in a new row only if no other could hold it. */
static const char *arrive_at_random(int job, GRand *random)
{
    g_autofree char *resources = random_request(random);
    g_autoptr(Request) request = make_request(resources);
    g_autoptr(Pool) given = pool_new();
    guint rows = matrix_row_count(machine.matrix);
    guint first_fit = 0;

    while (first_fit < machine.rules.row_limit && !fits_in_row(request, first_fit))
        first_fit++;
    if (arrive(job, resources) != (first_fit < machine.rules.row_limit))
        return "a job waits although a row has room, or the reverse";
    if (!machine.jobs[job])
        return NULL;
    for (guint i = 0; i < machine.seatings[job].bookings->len; i++) {
        const struct booking *booking = booking_of(job, i);
        struct amounts room = booking->amounts;

        room.of[METRIC_CPUS] = booking->cpus->len * AMOUNT_ONE;
        pool_add(given, NULL, (const char *const *)booking->site->labels, &room);
        if (((struct machine_node *)booking->site->owner)->down)
            return "a job is on a node that is down";
    }
    if (resolve(given, request, machine.rules.policy, NULL) != FITS
        || pool_room(given)->of[METRIC_CPUS] != request->total.of[METRIC_CPUS])
        return "a job has not got what it asked for";
    if (machine.jobs[job]->row >= machine.rules.row_limit)
        return "a job is past the last row";
    return first_fit < rows && machine.jobs[job]->row >= rows ? "a row was opened without need"
                                                              : NULL;
}

static bool are_rivals(const struct tenant *a, const struct tenant *b)
{
    for (guint i = 0; a != b && i < a->seats->len; i++)
        for (guint j = 0; j < b->seats->len; j++) {
            const struct seat *x = a->seats->pdata[i];
            const struct seat *y = b->seats->pdata[j];

            for (guint k = 0; x->site == y->site && k < x->cpus->len; k++)
                if (has_cpu(y, ranges_at(x->cpus, k)))
                    return true;
        }
    return false;
}

static uint64_t next_slots(const struct tenant *tenant)
{
    uint64_t slots = 0;

    for (int64_t slot = 0; tenant->active && slot < LONGEST_PERIOD; slot++)
        slots |= (uint64_t)turns_run_at(&tenant->turns, machine.now_us + slot * SLICE_US) << slot;
    return slots;
}

static const char *check_job(const struct tenant *tenant)
{
    uint64_t own = next_slots(tenant);
    uint64_t of_rivals = 0;
    row_set rival_rows = 0;

    for (int job = 'A'; job <= 'Z'; job++)
        if (machine.jobs[job] && are_rivals(tenant, machine.jobs[job])) {
            of_rivals |= next_slots(machine.jobs[job]);
            rival_rows |= only_row(machine.jobs[job]->row);
        }
    if (tenant->row != (guint)__builtin_ctzll(~rival_rows))
        return "a job is not in the lowest row that is free of its rivals";
    if (own & of_rivals)
        return "rivals run at once";
    if (tenant->active && ~(own | of_rivals))
        return "a job stands still while its CPUs are idle";
    if (tenant->active && tenant_share(tenant) * matrix_row_count(machine.matrix) < 0.999)
        return "a job gets less than its row's time";
    return NULL;
}

static const char *check_rules(void)
{
    const char *fault = NULL;
    guint count;

    for (int job = 'A'; !fault && job <= 'Z'; job++)
        fault = machine.jobs[job] ? check_job(machine.jobs[job]) : NULL;
    for (const struct machine_node *node = machine.nodes; node < machine.nodes + machine.node_count;
         node++) {
        if (node->memory < 0)
            return "the rows together need more memory than a node has";
        for (guint cpu = 0; cpu < node->cpus; cpu++)
            if (rows_on_cpu(node, cpu, &count) && node->ordinary >> cpu & 1)
                return "a CPU has both kinds of job";
    }
    return fault;
}

static void change_node(struct machine_node *node, GRand *random)
{
    guint cpu = (guint)g_rand_int_range(random, 0, (int)node->cpus);
    guint count;

    if (g_rand_boolean(random)) {
        node->ordinary ^= (uint32_t)!rows_on_cpu(node, cpu, &count) << cpu;
    } else {
        node->down = !node->down;
        while (node->down && node->site->seats->len && g_rand_boolean(random))
            end((int)((struct seat *)node->site->seats->pdata[0])->tenant->job.number);
    }
    renew(node);
}

static const char *take_step(GRand *random)
{
    int job = g_rand_int_range(random, 'A', 'Q');
    int dice = g_rand_int_range(random, 0, 10);

    machine.now_us += g_rand_int_range(random, 0, 3 * SLICE_US);
    if (dice == 0)
        change_node(&machine.nodes[g_rand_int_range(random, 0, (int)machine.node_count)], random);
    else if (dice == 1)
        machine.rules.row_limit = (guint)g_rand_int_range(random, 1, 9);
    else if (!machine.jobs[job])
        return arrive_at_random(job, random);
    else if (dice < 4)
        tenant_set_active(machine.matrix, machine.jobs[job], !machine.jobs[job]->active);
    else
        end(job);
    plan();
    return NULL;
}

START_TEST(the_rules_hold_through_arrivals_ends_and_failures)
{
    const char *only = g_getenv("MATRIX_SEED");
    guint32 first = only ? (guint32)g_ascii_strtoull(only, NULL, 10) : 0;

    for (guint32 seed = first; seed < (only ? first + 1 : SEEDS); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);

        machine.rules.policy = (enum match_policy)g_rand_int_range(random, 0, 3);
        for (int count = g_rand_int_range(random, 1, MOST_NODES + 1); count > 0; count--)
            add_node((guint)g_rand_int_range(random, 1, 10),
                     g_rand_boolean(random) ? "fast" : NULL);
        for (int step = 0; step < STEPS; step++) {
            const char *fault = take_step(random) ?: check_rules();

            if (fault)
                ck_abort_msg("seed %u, step %d: %s", seed, step, fault);
        }
        tear_down();
        set_up();
    }
}

START_TEST(turns_agree_with_counting_slot_by_slot)
{
    struct turns turns = turns_parse("0110100 7 5 3");
    struct turns twice = turns_make(turns.slots | turns.slots << 7, 14, 7, 3);
    int64_t run_us = 0;

    assert_text(turns_format(&turns), "0110100 7 5 3");
    ck_assert(turns_equal(&turns, &twice));
    ck_assert(!turns_parse("012 7 5 0").slots && !turns_parse("01 0 5 0").slots
              && !turns_parse("01 7 5 7").slots && !turns_parse(NULL).slots);
    for (int64_t time = 3; time < 200; time++) {
        int64_t next = time + 1;

        while (turns_run_at(&turns, next) == turns_run_at(&turns, time))
            next++;
        ck_assert_int_eq(turns_next_switch_us(&turns, time), next);
        ck_assert_int_eq(turns_time_us(&turns, 3, time), run_us);
        run_us += turns_run_at(&turns, time);
    }
}

TCase *matrix_tests(void)
{
    TCase *tests = tcase_create("matrix");

    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, jobs_get_buddy_blocks_run_in_idle_rows_and_merge, 0, 4);
    tcase_add_loop_test(tests, a_job_is_squeezed_in_where_no_block_is_free, 0, 4);
    tcase_add_test(tests, the_memory_of_all_rows_must_fit);
    tcase_add_loop_test(tests, a_short_job_gains_and_two_long_ones_lose, 0, 2);
    tcase_add_loop_test(tests, a_new_row_starts_where_the_load_is_least, 0, 4);
    tcase_add_test(tests, rivals_alternate_in_a_slot_that_both_could_have);
    tcase_add_test(tests, a_job_rotates_only_with_those_that_it_is_linked_to);
    tcase_add_test(tests, changes_within_each_slot_leave_rivals_equal);
    tcase_add_loop_test(tests, streams_of_short_jobs_leave_long_ones_their_share, 0, 60);
    tcase_add_test(tests, the_rules_hold_through_arrivals_ends_and_failures);
    tcase_add_test(tests, turns_agree_with_counting_slot_by_slot);
    return tests;
}
