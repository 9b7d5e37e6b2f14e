/* Where and when jobs start: node allocation, backfill and reservations. */
#include <inttypes.h>

#include "server/jobs/plan.h"
#include "tests/unit/stage.h"
#include "tests/unit/suites.h"

#define SEEDS 24
#define JOBS_PER_SEED 150

static struct stage stage;

#define assert_starts(expected) ck_assert_str_eq(stage.log->str, expected)

static void tear_down(void)
{
    if (stage.server)
        stage_close(&stage);
}

/* Maui's own cases, with no JOBNODEMATCHPOLICY and with EXACTNODE. NULL is for a refusal. Unlike
 * Maui, Capstan refuses what can never run, counts ncpus and procs, takes several chunks, and lists
 * a chunk's nodes by name. */
static const struct {
    const char *wishes;
    bool raises_node_count;
    const char *packed;
    const char *exact;
} placements[] = {
    {"nodes=4", false, "n3/0-1+n4/0-1", "n1/0+n2/0+n3/0+n4/0"},
    {"nodes=6", false, NULL, NULL},
    {"nodes=6", true, "n2/0-1+n3/0-1+n4/0-1", NULL},
    {"nodes=9", true, NULL, NULL},
    {"nodes=5:ppn=2", true, NULL, NULL},
    {"nodes=1:ppn=3", false, NULL, NULL},
    {"nodes=2:ppn=1", false, "n4/0-1", "n3/0+n4/0"},
    {"nodes=2:ppn=2", false, "n3/0-1+n4/0-1", "n3/0-1+n4/0-1"},
    {"nodes=1:ppn=2", false, "n4/0-1", "n4/0-1"},
    {"ncpus=2", false, "n4/0-1", "n4/0-1"},
    {"ncpus=3", false, NULL, NULL},
    {"procs=5", false, "n2/0+n3/0-1+n4/0-1", "n2/0+n3/0-1+n4/0-1"},
    {"nodes=1:ppn=2+2", false, "n4/0-1+n3/0-1", "n4/0-1+n2/0+n3/0"},
};

START_TEST(jobs_are_placed_as_maui_places_them)
{
    const char *hosts = _i % 2 ? placements[_i / 2].exact : placements[_i / 2].packed;

    stage_open(&stage, FOUR_NODES "set server node_allocation = smallest");
    stage_qmgr(&stage, _i % 2 ? "set server node_match_policy = exactnode"
                              : "set server node_match_policy = pack");
    if (placements[_i / 2].raises_node_count)
        stage_qmgr(&stage, "set server resources_available.nodect = 8");
    assert_text(stage_try(&stage, "ann", 1, placements[_i / 2].wishes)
                    ? stage_read(&stage, 0, "exec_host")
                    : NULL,
                hosts);
}

static const char *const allocations[][2] = {
    {"tightest", "n2/3"}, {"emptiest", "n4/0"}, {"first", "n1/0"},
    {"last", "n10/0"},    {"smallest", "n3/0"},
};

START_TEST(node_allocation_orders_the_nodes)
{
    g_autofree char *setting =
        g_strconcat("set server node_allocation = ", allocations[_i][0], NULL);

    stage_open(&stage, "create node n1,n2,n10 np = 4\n"
                       "create node n3 np = 2\n"
                       "create node n4 np = 8");
    stage_submit(&stage, "ann", 100, "nodes=n2:ppn=3");
    stage_qmgr(&stage, setting);
    stage_submit(&stage, "ann", 100, "procs=1");
    assert_text(stage_read(&stage, 1, "exec_host"), allocations[_i][1]);
}

START_TEST(only_what_ends_in_time_is_backfilled)
{
    stage_open(&stage, FOUR_NODES);
    stage_submit(&stage, "ann", HOUR_S, "procs=6 walltime=1:00:00");
    stage_submit(&stage, "ann", HOUR_S, "procs=8 walltime=1:00:00");
    stage_submit(&stage, "ann", 2 * HOUR_S, "procs=2 walltime=2:00:00");
    stage_submit(&stage, "ann", 30 * MINUTE_S, "procs=1 walltime=30:00");
    stage_submit(&stage, "ann", 2 * HOUR_S, "procs=1 walltime=2:00:00");
    stage_submit(&stage, "ann", 1, "procs=1");
    stage_play(&stage, 5 * HOUR_S);
    assert_starts("0@0 3@0 1@3600 2@7200 4@7200 5@7200");
}

/* The reservation is for when a job ends that has no walltime either, and is no older. */
START_TEST(a_job_without_walltime_passes_no_reservation)
{
    stage_open(&stage,
               FOUR_NODES "create queue alone,shared queue_type = e, enabled = y, started = y");
    stage_qmgr(&stage, _i ? "set queue shared time_sharing = true" : "");
    stage_submit(&stage, "ann", 100, "queue=alone procs=3");
    stage_submit(&stage, "ann", 100, "queue=shared procs=8");
    stage_submit(&stage, "ann", 500, "queue=alone procs=1");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 1@100 2@200");
}

/* There are CPUs enough for all of them. */
START_TEST(a_reservation_is_for_real_nodes_and_their_memory)
{
    stage_open(&stage, "create node n1 np = 4, resources_available.mem = 4gb\n"
                       "create node n2 np = 4, resources_available.mem = 1gb");
    stage_submit(&stage, "ann", 100, "nodes=1 mem=2gb walltime=100");
    stage_submit(&stage, "ann", 100, "nodes=1 mem=3gb walltime=100");
    stage_submit(&stage, "ann", 500, "nodes=1 mem=2gb walltime=500");
    stage_submit(&stage, "ann", 500, "nodes=1 mem=1gb walltime=500");
    stage_submit(&stage, "ann", 500, "nodes=1 mem=1gb walltime=500");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 3@0 4@0 1@100 2@200");
}

START_TEST(a_job_that_lacks_nodes_blocks_nobody)
{
    stage_open(&stage, FOUR_NODES "set node n4 state = offline");
    if (_i)
        stage_qmgr(&stage, "set server backfill = false");
    stage_submit(&stage, "ann", 100, "procs=8 walltime=100");
    stage_submit(&stage, "ann", 100, "procs=6");
    assert_text(stage_read(&stage, 0, "reserved_hosts"), "-");
    stage_qmgr(&stage, "set node n4 state = free");
    stage_submit(&stage, "ann", 100, "procs=1");
    stage_play(&stage, HOUR_S);
    assert_starts("1@0 0@100 2@200");
}

/* With two rows, 100 s may take 201. */
START_TEST(time_shared_jobs_are_backfilled_by_their_stretched_ends)
{
    stage_open(&stage,
               FOUR_NODES "create queue alone,shared queue_type = e, enabled = y, started = y\n"
                          "set queue shared time_sharing = true\n"
                          "set server gang_rows = 2");
    stage_submit(&stage, "ann", 300, "queue=alone procs=6 walltime=300");
    stage_submit(&stage, "ann", 100, "queue=alone procs=8 walltime=100");
    stage_submit(&stage, "ann", 200, "queue=shared procs=2 walltime=200");
    stage_submit(&stage, "ann", 100, "queue=shared procs=2 walltime=100");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 3@0 1@300 2@400");
}

START_TEST(a_reservation_keeps_out_all_but_its_own)
{
    g_autofree char *settings = g_strdup_printf(
        FOUR_NODES "create reservation class nodes = \"n1,n2,n3\", acl_users = bob, "
                   "duration = 1:00:00, start = %" PRId64,
        STAGE_ORIGIN_S + HOUR_S);

    stage_open(&stage, settings);
    stage_submit(&stage, "ann", 100, "procs=4 walltime=1:00:01");
    stage_submit(&stage, "ann", 100, "procs=4 walltime=1:00:00");
    stage_submit(&stage, "bob", 100, "procs=4 walltime=1:30:00");
    stage_submit(&stage, "bob", 100, "procs=6 walltime=100 advres=class");
    stage_play(&stage, 3 * HOUR_S);
    assert_starts("1@0 2@0 3@3600 0@7200");
    ck_assert_uint_eq(reservations_all(&stage.server->jobs.reservations)->len, 0);
}

/* In 2027 these clocks go forward on 28 March and back on 31 October, at 01:00 UTC. */
START_TEST(a_standing_reservation_keeps_to_the_clock_on_the_wall)
{
    static const struct {
        const char *after;
        struct period daily;
        const char *start;
        int64_t hours;
    } cases[] = {
        {"2027-03-27T12:00:00Z", {22 * HOUR_S, 23 * HOUR_S}, "2027-03-27T21:00:00Z", 1},
        {"2027-03-28T12:00:00Z", {22 * HOUR_S, 23 * HOUR_S}, "2027-03-28T20:00:00Z", 1},
        {"2027-03-27T12:00:00Z", {22 * HOUR_S, 30 * HOUR_S}, "2027-03-27T21:00:00Z", 7},
        {"2027-10-30T12:00:00Z", {22 * HOUR_S, 30 * HOUR_S}, "2027-10-30T20:00:00Z", 9},
        {"2027-03-27T12:00:00Z", {2 * HOUR_S, 4 * HOUR_S}, "2027-03-28T01:00:00Z", 1},
    };
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("CET-1CEST,M3.5.0,M10.5.0/3");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct calendar calendar = {{0, FOR_EVER}, 0x7f, cases[i].daily, zone};
        g_autoptr(GDateTime) after = g_date_time_new_from_iso8601(cases[i].after, NULL);
        g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(cases[i].start, NULL);
        struct period period;

        ck_assert(calendar_next(&calendar, g_date_time_to_unix(after), &period));
        ck_assert_int_eq(period.start, g_date_time_to_unix(start));
        ck_assert_int_eq(period.end - period.start, cases[i].hours * HOUR_S);
    }
}

static void submit_at_random(GRand *random, bool may_share, bool may_lack_walltime)
{
    static const char *const shapes[] = {"procs=%d",      "nodes=%d:ppn=2", "nodes=1:ppn=%d",
                                         "nodes=%d:fast", "nodes=%d",       "procs=1%d"};
    g_autoptr(GString) wishes = g_string_new(NULL);
    int walltime_s = g_rand_int_range(random, 10, 2000);

    g_string_printf(wishes, shapes[g_rand_int_range(random, 0, G_N_ELEMENTS(shapes))],
                    g_rand_int_range(random, 1, 6));
    g_string_append_printf(wishes, " queue=%s pmem=%dmb",
                           may_share && g_rand_boolean(random) ? "shared" : "alone",
                           100 << g_rand_int_range(random, 0, 5));
    if (!may_lack_walltime || g_rand_int_range(random, 0, 20))
        g_string_append_printf(wishes, " walltime=%d", walltime_s);
    stage_try(&stage, "ann",
              g_rand_boolean(random) ? walltime_s : g_rand_int_range(random, 1, walltime_s),
              wishes->str);
}

static void note_promises(int64_t promises_s[])
{
    const struct jobs *jobs = &stage.server->jobs;

    for (guint i = 0; i < jobs->plan.claimants->len; i++) {
        const struct job *job = plan_claimant(jobs, i);
        int64_t *promise_s = &promises_s[job->key.number];

        *promise_s = MIN(*promise_s ?: FOR_EVER, job->stay->start - STAGE_ORIGIN_S);
    }
}

static void play_noting_promises(int64_t promises_s[], int64_t until_s)
{
    do
        note_promises(promises_s);
    while (rehearsal_step(stage.rehearsal, (STAGE_ORIGIN_S + until_s) * 1000));
}

/* Each job starts by the earliest time that it was ever reserved for. */
START_TEST(backfill_never_delays_a_reserved_job)
{
    static const int depths[] = {1, 3, 1000};
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autofree char *depth = g_strdup_printf("set server reservation_depth = %d", depths[_i % 3]);
    int64_t promises_s[JOBS_PER_SEED] = {0};
    int64_t latest_s = 0;
    int promised = 0;
    int backfilled = 0;

    stage_open(&stage,
               "create node n1,n2,n3 np = 2, resources_available.mem = 2gb\n"
               "create node n4,n5 np = 4, resources_available.mem = 8gb, properties = fast\n"
               "create node n6 np = 8, resources_available.mem = 4gb\n"
               "create queue alone,shared queue_type = e, enabled = y, started = y\n"
               "set queue shared time_sharing = true");
    stage_qmgr(&stage, depth);
    for (int64_t i = 0, now_s = 0; i < JOBS_PER_SEED; i++) {
        play_noting_promises(promises_s, now_s += g_rand_int_range(random, 0, 300));
        submit_at_random(random, _i % 2, depths[_i % 3] == 1);
    }
    play_noting_promises(promises_s, 1000 * HOUR_S);
    for (guint i = 0; i < stage.starts_s->len; i++) {
        int64_t start_s = g_array_index(stage.starts_s, int64_t, i);

        ck_assert_int_ge(start_s, 0);
        ck_assert_msg(!promises_s[i] || start_s <= promises_s[i],
                      "job %u was reserved for %" PRId64 " and started at %" PRId64, i,
                      promises_s[i], start_s);
        promised += promises_s[i] > 0;
        backfilled += start_s < latest_s;
        latest_s = MAX(latest_s, start_s);
    }
    ck_assert_int_gt(promised, 10);
    ck_assert_int_gt(backfilled, 10);
}

TCase *backfill_tests(void)
{
    TCase *tests = tcase_create("backfill");

    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, jobs_are_placed_as_maui_places_them, 0,
                        2 * G_N_ELEMENTS(placements));
    tcase_add_loop_test(tests, node_allocation_orders_the_nodes, 0, G_N_ELEMENTS(allocations));
    tcase_add_test(tests, only_what_ends_in_time_is_backfilled);
    tcase_add_loop_test(tests, a_job_without_walltime_passes_no_reservation, 0, 2);
    tcase_add_test(tests, a_reservation_is_for_real_nodes_and_their_memory);
    tcase_add_loop_test(tests, a_job_that_lacks_nodes_blocks_nobody, 0, 2);
    tcase_add_test(tests, time_shared_jobs_are_backfilled_by_their_stretched_ends);
    tcase_add_test(tests, a_reservation_keeps_out_all_but_its_own);
    tcase_add_test(tests, a_standing_reservation_keeps_to_the_clock_on_the_wall);
    tcase_add_loop_test(tests, backfill_never_delays_a_reserved_job, 0, SEEDS);
    return tests;
}
