/* Slots, the site's own metrics, and resource plans. */
#include "lib/base/error.h"
#include "lib/base/ranges.h"
#include "lib/base/text.h"
#include "server/jobs/runs.h"
#include "server/nodes/portions.h"
#include "tests/unit/stage.h"
#include "tests/unit/suites.h"

#define IN_PLAN "create plan p\nset queue batch resource_plan = p\n"
#define IBM_HOST "create node n1 np = 16, resources_available.mem = 32000mb"
#define IBM_SLOTS                                                                                  \
    "set queue batch slot_definition.cpu_intensive = ncpus=4:maxmem=250\n"                         \
    "set queue batch slot_definition.memory_intensive = ncpus=0.5:maxmem=4000\n"

static struct stage stage;

static void tear_down(void)
{
    stage_close(&stage);
}

G_GNUC_PRINTF(1, 2) static void qmgr(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    stage_qmgr(&stage, text);
}

static void submit_many(int count, const char *user, int64_t run_s, const char *wishes)
{
    while (count-- > 0)
        stage_submit(&stage, user, run_s, wishes);
}

/* How many jobs each of the users has running. */
static char *running(const char *users)
{
    g_auto(GStrv) names = text_words(users);

    for (char **name = names; *name; name++) {
        g_autofree char *user = *name;
        int count = 0;

        for (guint number = 0; number < stage.starts_s->len; number++) {
            const struct job *job = stage_job(&stage, number);

            count += job && job_is_running(job) && text_equal(job->party->user, user);
        }
        *name = g_strdup_printf("%d", count);
    }
    return g_strjoinv(" ", names);
}

static const struct {
    int cpus;
    int megabytes;
    const char *slots[3];
    const char *first_ratio;
    const char *tasks;
} fair_shares[] = {
    {9, 18000, {"1:maxmem=4000", "3:maxmem=1000"}, "1", "3 2 0"},
    {30, 30, {"1:maxmem=3", "1:maxmem=1"}, "1", "5 15 0"},
    {100, 100, {"16:maxmem=1", "1:maxmem=2"}, "1", "4 32 0"},
    {100, 100, {"16:maxmem=8", "1:maxmem=2"}, "1", "4 32 0"},
    {100, 100, {"4:maxmem=1", "1:maxmem=16", "16:maxmem=1"}, "1", "12 3 3"},
    {12, 12, {"2:maxmem=1", "1:maxmem=2"}, "1", "4 4 0"},
    {24, 12, {"2:maxmem=1", "1:maxmem=2"}, "1", "6 3 0"},
    {9, 18000, {"1:maxmem=4000", "3:maxmem=1000"}, "2", "4 1 0"},
    {16, 32000, {"4:maxmem=250", "0.5:maxmem=4000"}, "1", "3 6 0"},
};

/* Each row is played without walltimes, and with. */
START_TEST(dominant_resource_fairness_stops_at_the_first_task_that_does_not_fit)
{
    typeof(fair_shares[0]) row = fair_shares[_i / 2];
    g_autofree char *node = g_strdup_printf(
        "create node n1 np = %d, resources_available.mem = %dmb", row.cpus, row.megabytes);

    stage_open(&stage, node);
    qmgr(IN_PLAN "set plan p share_ratio.a = %s\nset queue batch started = false", row.first_ratio);
    for (int i = 0; i < 3 && row.slots[i]; i++) {
        char user[] = {(char)('a' + i), '\0'};
        g_autofree char *wishes =
            g_strdup_printf("slots=1:%s %s", user, _i % 2 ? "walltime=3600" : "");

        qmgr("set queue batch slot_definition.%s = ncpus=%s", user, row.slots[i]);
        submit_many(40, user, HOUR_S, wishes);
    }
    qmgr("set queue batch started = true");
    assert_text(running("a b c"), row.tasks);
}

START_TEST(a_host_holds_four_of_one_slot_or_eight_of_the_other)
{
    stage_open(&stage, IBM_HOST);
    qmgr(IBM_SLOTS);
    submit_many(10, "ann", HOUR_S, _i ? "slots=1:memory_intensive" : "slots=1");
    assert_text(running("ann"), _i ? "8" : "4");
    ck_assert(!stage_try(&stage, "ann", 1, _i ? "slots=9:memory_intensive" : "slots=5"));
}

START_TEST(a_slot_lies_on_one_node)
{
    stage_open(&stage, "create node n1,n2 np = 3");
    qmgr(IBM_SLOTS);
    ck_assert(!stage_try(&stage, "ann", 1, "slots=1:cpu_intensive"));
}

START_TEST(slots_are_packed_or_spread)
{
    stage_open(&stage, "create node n1,n2,n3 np = 8");
    qmgr(IN_PLAN "set queue batch slot_definition.one = ncpus=1\nset plan p placement = %s",
         _i ? "spread" : "pack");
    stage_submit(&stage, "a", HOUR_S, "slots=5");
    stage_submit(&stage, "b", HOUR_S, "slots=6");
    assert_text(stage_read(&stage, 0, "exec_host"), _i ? "n1/0-1+n2/0-1+n3/0" : "n1/0-4");
    assert_text(stage_read(&stage, 1, "exec_host"), _i ? "n1/2-3+n2/2-3+n3/1-2" : "n1/5-7+n2/0-2");
}

START_TEST(fractions_are_summed_over_a_node)
{
    stage_open(&stage, "create node n1 np = 2");
    qmgr("set queue batch slot_definition.most = ncpus=0.6");
    submit_many(4, "ann", HOUR_S, "slots=1");
    assert_text(running("ann"), "3");
    assert_text(portions_format(job_share(stage_job(&stage, 2), 0)->portions), "0:40,1:20");
    assert_text(stage_read(&stage, 3, "comment"),
                "Not Running: waiting for other jobs to end: it needs 0.6 CPUs, and the nodes have "
                "0.2 CPUs free");
}

START_TEST(a_whole_cpu_may_be_made_of_what_halves_have_left)
{
    stage_open(&stage, "create node n1 np = 2");
    qmgr("set queue batch slot_definition.half = ncpus=0.5");
    for (int i = 0; i < 4; i++)
        stage_submit(&stage, "ann", i % 2 ? HOUR_S : MINUTE_S, "slots=1");
    stage_submit(&stage, "bob", HOUR_S, "ncpus=1");
    stage_play(&stage, MINUTE_S);
    assert_text(stage_read(&stage, 4, "job_state exec_host"), "R n1/0");
    assert_text(portions_format(job_share(stage_job(&stage, 4), 0)->portions), "0:50,1:50");
}

START_TEST(a_slot_without_cpus_runs_on_a_full_node_but_not_on_an_exclusive_one)
{
    stage_open(&stage, "create node n1 np = 2");
    qmgr("set queue batch slot_definition.cache = ncpus=0:maxmem=10");
    stage_submit(&stage, "ann", HOUR_S, _i ? "ncpus=1 place=excl" : "ncpus=2");
    submit_many(3, "ann", HOUR_S, "ncpus=2 mem=1mb walltime=10");
    stage_submit(&stage, "bob", HOUR_S, "slots=2 walltime=10");
    assert_text(running("bob"), _i ? "0" : "1");
}

START_TEST(siblings_share_by_ratio_at_each_level)
{
    stage_open(&stage, "create node n1 np = 20");
    qmgr(IN_PLAN "set plan p share_ratio./finance = 3, share_ratio.finance/risk = 2\n"
                 "set plan p share_ratio.finance/audit = 1, share_ratio.idle = 0\n"
                 "set queue batch started = false");
    submit_many(20, "a", HOUR_S, "Account_Name=risk");
    submit_many(20, "b", HOUR_S, "Account_Name=/finance/audit");
    submit_many(20, "c", HOUR_S, "");
    submit_many(1, "idle", HOUR_S, "");
    qmgr("set queue batch started = true");
    assert_text(running("a b c idle"), "10 5 5 0");
    assert_text(stage_read(&stage, 60, "comment"),
                "Not Running: consumer idle has a share_ratio of 0 in plan p");
}

START_TEST(a_consumer_at_its_limit_holds_up_nobody)
{
    stage_open(&stage, "create node n1 np = 10");
    qmgr(IN_PLAN "set plan p limit.lab = ncpus=3, share_ratio.lab/a = 1, share_ratio.lab/b = 1\n"
                 "set queue batch started = false");
    submit_many(10, "a", HOUR_S, "");
    submit_many(10, "b", HOUR_S, "");
    submit_many(5, "c", HOUR_S, "");
    qmgr("set queue batch started = true");
    assert_text(running("a b c"), "2 1 5");
    assert_text(stage_read(&stage, 2, "comment"), "Not Running: running jobs leave too little of "
                                                  "the limit of 3 CPUs for consumer lab in plan p");
    qmgr("unset plan p limit");
    assert_text(running("a b c"), "3 2 5");
}

START_TEST(what_is_freed_goes_to_the_neediest)
{
    stage_open(&stage, "create node n1 np = 4");
    for (int i = 1; i <= 12; i++)
        stage_submit(&stage, "a", i * MINUTE_S, "");
    qmgr(IN_PLAN);
    submit_many(4, "b", HOUR_S, "");
    stage_play(&stage, 2 * MINUTE_S);
    assert_text(running("a b"), "2 2");
    stage_play(&stage, 4 * MINUTE_S);
    assert_text(running("a b"), "2 2");
}

/* Each small task would fit where the last has ended. */
START_TEST(a_large_slot_does_not_starve_and_short_jobs_fill_in)
{
    stage_open(&stage, "create node n1 np = 8");
    qmgr(IN_PLAN
         "set queue batch slot_definition.small = ncpus=4, slot_definition.large = ncpus=6");
    stage_submit(&stage, "a", 5 * MINUTE_S, "slots=1 walltime=300");
    submit_many(9, "a", 10 * MINUTE_S, "slots=1 walltime=600");
    stage_submit(&stage, "b", HOUR_S, "slots=1:large");
    stage_submit(&stage, "a", MINUTE_S, "slots=1 walltime=60");
    stage_play(&stage, 7 * MINUTE_S);
    assert_text(stage_read(&stage, 2, "comment"),
                "Not Running: in plan p it is the turn of consumer b, and room is being kept for "
                "its job 10.sim");
    stage_play(&stage, 10 * MINUTE_S);
    ck_assert_str_eq(stage.log->str, "0@0 1@0 11@300 10@600");
}

START_TEST(work_keeps_to_the_groups_of_its_plan_and_its_queue)
{
    stage_open(&stage, "create node n1 np = 1\ncreate node n2 np = 1, properties = fast\n"
                       "create node n3 np = 1, properties = big");
    qmgr(IN_PLAN
         "set plan p resource_groups = \"fast,big\"\nset queue batch resource_groups = big");
    submit_many(3, "a", HOUR_S, "");
    ck_assert_str_eq(stage.log->str, "0@0");
    qmgr("unset queue batch resource_groups");
    ck_assert_str_eq(stage.log->str, "0@0 1@0");
    qmgr("unset plan p resource_groups");
    assert_text(stage_read(&stage, 0, "exec_host"), "n3/0");
    assert_text(stage_read(&stage, 1, "exec_host"), "n2/0");
    assert_text(stage_read(&stage, 2, "exec_host"), "n1/0");
}

START_TEST(licences_are_reserved_like_cpus)
{
    stage_open(&stage, FOUR_NODES);
    qmgr("create resource licence\nset server resources_available.licence = 3");
    stage_submit(&stage, "a", HOUR_S, "licence=2 walltime=3600 nodes=3");
    stage_submit(&stage, "a", HOUR_S, "select=3:licence=1 walltime=3600");
    stage_submit(&stage, "a", 2 * HOUR_S, "licence=1 walltime=7200");
    stage_submit(&stage, "a", MINUTE_S, "licence=0.5 walltime=60");
    stage_submit(&stage, "a", 2 * HOUR_S, "walltime=7200");
    ck_assert(!stage_try(&stage, "a", 1, "licence=3.01"));
    stage_play(&stage, 3 * HOUR_S);
    ck_assert_str_eq(stage.log->str, "0@0 3@0 4@0 1@3600 2@7200");
}

START_TEST(a_head_that_waits_for_a_licence_keeps_no_node_idle)
{
    stage_open(&stage, FOUR_NODES);
    qmgr(IN_PLAN "create resource licence\nset server resources_available.licence = 1");
    stage_submit(&stage, "a", HOUR_S, "licence=1");
    stage_submit(&stage, "b", HOUR_S, "licence=1");
    submit_many(3, "a", HOUR_S, "");
    assert_text(running("a b"), "4 0");
}

static void check_no_cpu_is_overbooked(const struct node *node)
{
    int64_t load[4] = {0};
    int64_t scratch = 0;

    for (guint i = 0; i < node->shares->len; i++) {
        const struct share *share = node->shares->pdata[i];
        int64_t sum = 0;

        for (guint j = 0; j < (share->portions ?: share->cpus)->len; j++) {
            struct portion portion = share->portions
                                       ? portion_at(share->portions, j)
                                       : (struct portion){ranges_at(share->cpus, j), AMOUNT_ONE};

            sum += portion.amount;
            ck_assert_int_le(load[portion.cpu] += portion.amount, AMOUNT_ONE);
        }
        ck_assert_int_eq(sum, share->amounts.of[METRIC_CPUS]);
        scratch +=
            share->amounts.of[site_metric_named(config_metrics(&stage.server->config), "scratch")];
    }
    ck_assert_int_le(scratch, 10 * AMOUNT_ONE);
}

START_TEST(at_random_nothing_is_overbooked_and_every_job_runs)
{
    static const char *const sizes[] = {
        "slots=1:third",
        "slots=3:third",
        "slots=2:wide",
        "slots=1:none",
        "nodes=2:ppn=2",
        "ncpus=1 licence=1",
        "select=2:scratch=4",
        "slots=2:third licence=2",
        "queue=plain procs=3",
        "queue=plain ncpus=4 licence=1",
        "slots=1:wide job_array_request=1-3%2",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const struct tally *all;

    stage_open(&stage, "create resource scratch\ncreate resource licence\n"
                       "create node n1,n2,n3 np = 4, resources_available.scratch = 10");
    qmgr(IN_PLAN
         "set server resources_available.licence = 2, reservation_depth = %d\n"
         "create queue plain queue_type = e, enabled = true, started = true\n"
         "set queue plain time_sharing = %d\n"
         "set queue batch slot_definition.third = ncpus=0.33:scratch=1\n"
         "set queue batch slot_definition.wide = ncpus=1.5, slot_definition.none = scratch=3\n"
         "set plan p share_ratio.x/u0 = 3, share_ratio.x/u1 = 1, limit.x = ncpus=8, placement = %s",
         1 + _i % 3, _i % 4 == 3, _i % 2 ? "pack" : "spread");
    all = stage.server->jobs.census.server;
    for (int step = 1; step <= 150; step++) {
        g_autofree char *user = g_strdup_printf("u%d", g_rand_int_range(random, 0, 4));
        int run_s = g_rand_int_range(random, 1, 200);
        g_autofree char *wishes = g_strdup_printf(
            "%s walltime=%d", sizes[g_rand_int_range(random, 0, G_N_ELEMENTS(sizes))],
            g_rand_int_range(random, 0, 3) * run_s);
        struct job *victim = stage_job(&stage, (uint64_t)g_rand_int_range(random, 0, 5 * step));

        if (victim && victim->state == JOB_QUEUED)
            job_delete(&stage.server->jobs, victim, "deleted", 0);
        stage_submit(&stage, user, run_s, wishes);
        if (step % 40 == 0)
            qmgr(step % 80 ? "unset queue batch resource_plan"
                           : "set queue batch resource_plan = p");
        stage_play(&stage, 10 * (int64_t)step);
        for (GTreeNode *at = g_tree_node_first(stage.server->nodes.by_name); at && _i % 4 != 3;
             at = g_tree_node_next(at))
            check_no_cpu_is_overbooked(g_tree_node_value(at));
        ck_assert_int_le(
            all->assigned.of[site_metric_named(config_metrics(&stage.server->config), "licence")],
            2 * AMOUNT_ONE);
    }
    qmgr("set queue batch resource_plan = p");
    stage_play(&stage, 100 * HOUR_S);
    ck_assert_int_eq(tally_unfinished(all), 0);
}

TCase *sharing_tests(void)
{
    TCase *tests = tcase_create("sharing");

    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, dominant_resource_fairness_stops_at_the_first_task_that_does_not_fit,
                        0, 2 * G_N_ELEMENTS(fair_shares));
    tcase_add_loop_test(tests, a_host_holds_four_of_one_slot_or_eight_of_the_other, 0, 2);
    tcase_add_test(tests, a_slot_lies_on_one_node);
    tcase_add_loop_test(tests, slots_are_packed_or_spread, 0, 2);
    tcase_add_test(tests, fractions_are_summed_over_a_node);
    tcase_add_test(tests, a_whole_cpu_may_be_made_of_what_halves_have_left);
    tcase_add_loop_test(tests, a_slot_without_cpus_runs_on_a_full_node_but_not_on_an_exclusive_one,
                        0, 2);
    tcase_add_test(tests, siblings_share_by_ratio_at_each_level);
    tcase_add_test(tests, a_consumer_at_its_limit_holds_up_nobody);
    tcase_add_test(tests, what_is_freed_goes_to_the_neediest);
    tcase_add_test(tests, a_large_slot_does_not_starve_and_short_jobs_fill_in);
    tcase_add_test(tests, work_keeps_to_the_groups_of_its_plan_and_its_queue);
    tcase_add_test(tests, licences_are_reserved_like_cpus);
    tcase_add_test(tests, a_head_that_waits_for_a_licence_keeps_no_node_idle);
    tcase_add_loop_test(tests, at_random_nothing_is_overbooked_and_every_job_runs, 0, 24);
    return tests;
}
