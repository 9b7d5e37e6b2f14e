/* The order in which jobs start: priorities, fair share, limits and preemption. */
#include "tests/unit/stage.h"
#include "tests/unit/suites.h"

static struct stage stage;

#define assert_starts(expected) ck_assert_str_eq(stage.log->str, expected)

static void set_up(void)
{
    stage_open(&stage, FOUR_NODES);
}

static void tear_down(void)
{
    stage_close(&stage);
}

START_TEST(credential_share_and_size_add_up_as_in_maui)
{
    stage_qmgr(&stage, "set server fairshare = difference, weight_fairshare_user = 10\n"
                       "set server weight_cpus = 100, weight_queue_time = 0\n"
                       "set user ann Priority = 1000, fairshare_target = 25");
    stage_submit(&stage, "ann", HOUR_S, "procs=8");
    stage_play(&stage, MINUTE_S);
    stage_submit(&stage, "ann", HOUR_S, "procs=2");
    stage_submit(&stage, "ann", HOUR_S, "procs=8");
    assert_text(stage_read(&stage, 1, "start_priority"), "450.0000");
    assert_text(stage_read(&stage, 2, "start_priority"), "1050.0000");
    stage_play(&stage, 3 * HOUR_S);
    assert_starts("0@0 2@3600 1@7200");
}

START_TEST(service_counts_minutes_and_expansion_up_to_their_caps)
{
    stage_submit(&stage, "ann", 9 * HOUR_S, "procs=8");
    stage_submit(&stage, "ann", MINUTE_S, "walltime=30:00");
    stage_play(&stage, HOUR_S);
    assert_text(stage_read(&stage, 1, "start_priority"), "60.0000");
    stage_qmgr(&stage, "set server weight_xfactor = 1000");
    assert_text(stage_read(&stage, 1, "start_priority"), "3060.0000");
    stage_qmgr(&stage, "set server xfactor_min_walltime = 1:00:00, cap_queue_time = 10");
    assert_text(stage_read(&stage, 1, "start_priority"), "1510.0000");
}

START_TEST(each_credential_adds_its_priority)
{
    stage_qmgr(&stage, "create qos hi Priority = 5\n"
                       "set user DEFAULT Priority = 1, qos_default = hi\n"
                       "set group staff Priority = 20\n"
                       "set account labs Priority = 300\n"
                       "set queue batch Priority = 4, started = false\n"
                       "set server weight_queue = 1000, weight_qos = 10000");
    stage_submit(&stage, "ann", 1, "Account_Name=labs");
    assert_text(stage_read(&stage, 0, "start_priority"), "54321.0000");
}

/* Of 100 in each window ann has 80, 20, 0 and 40, the last being the present one. */
START_TEST(usage_decays_by_window)
{
    static const int64_t own[] = {80, 20, 0, 40};
    static const struct {
        const char *setting;
        const char *priority;
    } cases[] = {{"set user ann fairshare_target = 25", "-4.3333"},
                 {"set user ann fairshare_target = 25+", "0.0000"},
                 {"set user ann fairshare_target = 25-", "-4.3333"},
                 {"set user ann fairshare_target = 50-", "0.0000"},
                 {"set user ann fairshare_target = 25\nset server fairshare = ratio", "-0.1733"}};

    stage_qmgr(&stage, "set server fairshare = difference, fairshare_decay = 0.5\n"
                       "set server weight_fairshare_user = 1, weight_queue_time = 0");
    for (int64_t window = 0; window < (int64_t)G_N_ELEMENTS(own); window++) {
        stage_play(&stage, window * 12 * HOUR_S);
        if (own[window])
            stage_submit(&stage, "ann", own[window], "procs=1");
        stage_submit(&stage, "bob", 100 - own[window], "procs=1");
    }
    stage_play(&stage, 37 * HOUR_S);
    stage_qmgr(&stage, "set queue batch started = false");
    stage_submit(&stage, "ann", 1, "procs=1");

    struct principals *principals = &stage.server->jobs.principals;

    ck_assert_double_eq_tol(
        principal_usage(principals, principal_named(principals, PRINCIPAL_USER, "ann")), 29.33,
        0.005);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        stage_qmgr(&stage, cases[i].setting);
        assert_text(stage_read(&stage, 7, "start_priority"), cases[i].priority);
    }
}

START_TEST(fair_share_lets_users_alternate)
{
    stage_qmgr(&stage, "set server fairshare = difference\nset user DEFAULT fairshare_target = 50");
    for (int i = 0; i < 6; i++)
        stage_submit(&stage, i < 3 ? "ann" : "bob", i ? 100 : 50, "procs=8 walltime=100");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 3@50 1@150 4@250 2@350 5@450");
}

START_TEST(a_prediction_orders_jobs_until_they_have_aged)
{
    stage_qmgr(&stage, "set server predict_walltime = true, weight_walltime = -1");
    stage_submit(&stage, "bob", 10, "procs=8 walltime=1000");
    stage_submit(&stage, "cat", 100, "procs=8 walltime=100");
    stage_submit(&stage, "ann", 100, "procs=8 walltime=500");
    stage_submit(&stage, "bob", 100, "procs=8 walltime=1000");
    stage_play(&stage, 1000);
    assert_starts("0@0 3@10 1@110 2@210");

    g_string_truncate(stage.log, 0);
    stage_qmgr(&stage, "set server overtake_age = 150");
    stage_submit(&stage, "bob", 100, "procs=8 walltime=100");
    stage_submit(&stage, "dan", 100, "procs=8 walltime=1000");
    stage_play(&stage, 1090);
    stage_submit(&stage, "bob", 100, "procs=8 walltime=100");
    stage_submit(&stage, "bob", 100, "procs=8 walltime=100");
    stage_play(&stage, 2000);
    assert_starts("4@1000 6@1100 5@1200 7@1300");
}

START_TEST(past_a_soft_limit_jobs_get_only_what_is_left)
{
    stage_qmgr(&stage, "set user DEFAULT job_limit = \"2,4\"");
    for (int i = 0; i < 6; i++)
        stage_submit(&stage, "ann", 100, "procs=1 walltime=100");
    assert_starts("0@0 1@0 2@0 3@0");
    assert_text(stage_read(&stage, 4, "wait_reason"),
                "it would exceed the job_limit of 4 for user ann, with 4 jobs already");
    stage_submit(&stage, "bob", 100, "procs=4 walltime=100");
    stage_submit(&stage, "ann", 100, "procs=1 walltime=100");
    stage_submit(&stage, "bob", 100, "procs=6 walltime=100");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 1@0 2@0 3@0 6@0 4@100 5@100 8@100 7@200");
}

START_TEST(limits_count_cpus_and_distinct_nodes)
{
    stage_qmgr(&stage, "set group staff cpu_limit = 6\nset user ann node_limit = 2");
    stage_submit(&stage, "ann", 100, "nodes=3");
    stage_submit(&stage, "ann", 100, "nodes=1:ppn=2");
    stage_submit(&stage, "ann", 100, "procs=1");
    stage_submit(&stage, "bob", 100, "procs=3");
    stage_submit(&stage, "bob", 100, "procs=2");
    assert_starts("0@0 2@0 4@0");
    assert_text(stage_read(&stage, 3, "wait_reason"),
                "it would exceed the cpu_limit of 6 for group staff, with 6 CPUs already");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 2@0 4@0 1@100 3@100");
}

static void define_levels(const char *policy)
{
    g_autofree char *setting = g_strconcat("set server preempt_policy = ", policy, NULL);

    stage_qmgr(&stage, "create qos hi flags = preemptor, Priority = 1\n"
                       "create qos equal flags = preemptor\n"
                       "create qos lo flags = preemptee\n"
                       "set user ann qos_list = \"hi,equal,lo\"");
    stage_qmgr(&stage, setting);
}

START_TEST(a_suspended_job_goes_on_with_all_its_time)
{
    define_levels("suspend");
    stage_submit(&stage, "ann", 1000, "procs=8 walltime=1000 qos=lo");
    stage_play(&stage, 100);
    stage_submit(&stage, "ann", 200, "procs=2 walltime=300 qos=hi");
    stage_submit(&stage, "ann", 10, "procs=8 walltime=10");
    assert_text(stage_read(&stage, 0, "job_state"), "S");
    ck_assert_int_eq(stage_job(&stage, 2)->stay->start, STAGE_ORIGIN_S + 1300);
    stage_play(&stage, 300);
    assert_text(stage_read(&stage, 0, "job_state"), "R");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 1@100 2@1200");
}

START_TEST(a_suspended_job_is_planned_to_wait_for_its_last_borrower)
{
    define_levels("suspend");
    stage_submit(&stage, "ann", 1000, "procs=8 walltime=1000 qos=lo");
    stage_submit(&stage, "ann", 300, "procs=2 walltime=300 qos=hi");
    stage_submit(&stage, "ann", 2000, "procs=2 walltime=2000 qos=hi");
    stage_submit(&stage, "ann", 10, "procs=8 walltime=10");
    ck_assert_int_eq(stage_job(&stage, 3)->stay->start, STAGE_ORIGIN_S + 3000);
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 1@0 2@0 3@3000");
}

START_TEST(a_preemptor_that_is_suspended_keeps_what_it_took)
{
    define_levels("suspend");
    stage_qmgr(&stage, "set qos hi flags += preemptee\n"
                       "set qos equal Priority = 2");
    stage_submit(&stage, "ann", 1000, "nodes=n1:ppn=2 walltime=1000 qos=lo");
    stage_submit(&stage, "ann", 300, "procs=8 walltime=300 qos=hi");
    stage_submit(&stage, "ann", 100, "nodes=n2:ppn=2 walltime=100 qos=equal");
    stage_play(&stage, 200);
    assert_text(stage_read(&stage, 0, "job_state"), "S");
    assert_text(stage_read(&stage, 1, "job_state"), "R");
    stage_play(&stage, 400);
    assert_text(stage_read(&stage, 0, "job_state"), "R");
}

START_TEST(only_as_many_jobs_are_requeued_as_it_takes)
{
    define_levels("requeue");
    stage_submit(&stage, "ann", 1000, "procs=2 qos=lo");
    stage_submit(&stage, "ann", 1000, "procs=4 qos=lo");
    stage_submit(&stage, "ann", 1000, "procs=1 qos=lo");
    stage_submit(&stage, "ann", 1000, "procs=1 qos=lo Rerunable=False");
    stage_play(&stage, 100);
    stage_submit(&stage, "ann", 200, "procs=4 qos=hi");
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 1@0 2@0 3@0 4@100 1@300");
}

START_TEST(preemption_needs_both_flags_and_a_higher_priority)
{
    static const char *const pairs[][2] = {{"procs=8", "qos=hi"},
                                           {"procs=8 qos=lo", "Priority=1000"},
                                           {"procs=8 qos=lo", "qos=equal"}};

    define_levels("requeue");
    stage_submit(&stage, "ann", 1000, pairs[_i][0]);
    stage_submit(&stage, "ann", 1000, pairs[_i][1]);
    ck_assert(!stage_try(&stage, "bob", 1, "qos=hi"));
    stage_play(&stage, HOUR_S);
    assert_starts("0@0 1@1000");
}

TCase *priority_tests(void)
{
    TCase *tests = tcase_create("priority");

    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, credential_share_and_size_add_up_as_in_maui);
    tcase_add_test(tests, service_counts_minutes_and_expansion_up_to_their_caps);
    tcase_add_test(tests, each_credential_adds_its_priority);
    tcase_add_test(tests, usage_decays_by_window);
    tcase_add_test(tests, fair_share_lets_users_alternate);
    tcase_add_test(tests, a_prediction_orders_jobs_until_they_have_aged);
    tcase_add_test(tests, past_a_soft_limit_jobs_get_only_what_is_left);
    tcase_add_test(tests, limits_count_cpus_and_distinct_nodes);
    tcase_add_test(tests, a_suspended_job_goes_on_with_all_its_time);
    tcase_add_test(tests, a_suspended_job_is_planned_to_wait_for_its_last_borrower);
    tcase_add_test(tests, a_preemptor_that_is_suspended_keeps_what_it_took);
    tcase_add_test(tests, only_as_many_jobs_are_requeued_as_it_takes);
    tcase_add_loop_test(tests, preemption_needs_both_flags_and_a_higher_priority, 0, 3);
    return tests;
}
