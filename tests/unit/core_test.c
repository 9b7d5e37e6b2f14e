/* The server's promises at moments that real daemons cannot be stopped at, and over weeks. */
#include "tests/unit/rig.h"
#include "tests/unit/suites.h"

#define DAY_S 86400

static struct rig rig;

#define assert_orders(expected) ck_assert_str_eq(rig.orders->str, expected)
#define assert_job_0(names, expected) assert_text(rig_job(&rig, "0", names), expected)

static void set_up(void)
{
    rig_open(&rig);
    rig_register(&rig, 1, "boot-a", 0);
    rig_register(&rig, 2, "boot-a", 0);
}

static void tear_down(void)
{
    rig_close(&rig);
}

static char *submitted_id(void)
{
    g_auto(submit_result) result = {0};

    return reply_decode(MSG_SUBMIT, reader_of(rig.reply), NULL, &result, NULL)
             ? g_strdup(result.job_id)
             : NULL;
}

START_TEST(jobs_that_fit_are_admitted_and_started_in_one_commit)
{
    struct submit_args job = {"batch", .script = {4, "true"}};
    guint before = rig.commits;

    rig_send(&rig, RIG_CLIENT, MSG_SUBMIT, "", &job);
    rig_send(&rig, RIG_CLIENT, MSG_SUBMIT, "", &job);
    rig_commit(&rig);
    ck_assert_uint_eq(rig.commits, before + 1);
    assert_orders("n1 start order 0.head#1\nn1 start order 1.head#1\n");
}

START_TEST(a_retry_acts_once_whether_the_crash_was_before_the_commit_or_after)
{
    rig_send(&rig, RIG_CLIENT, MSG_SUBMIT, "token",
             &(struct submit_args){"batch", .script = {4, "true"}});
    if (_i)
        rig_commit(&rig);
    rig_crash(&rig);
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_JOBS), _i);
    rig_submit(&rig, "token", "");
    assert_text(submitted_id(), "0.head");
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_JOBS), 1);
}

START_TEST(an_order_that_never_arrived_is_sent_again_and_one_that_did_is_not)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1:ppn=2");
    rig_submit(&rig, "", "Resource_List.nodes=n1");
    rig_crash(&rig);
    rig_register(&rig, 1, "boot-a", 0);
    assert_orders("n1 start order 0.head#1\n");
    rig_register(&rig, 1, "boot-a", 1);
    assert_orders("n1 limits order 0.head#1\n");
    rig_end_run(&rig, 1, 1, "exit_status=3");
    assert_orders("n1 start order 1.head#1\n");
}

START_TEST(only_the_first_report_of_the_current_run_from_its_node_counts)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1");
    rig_register(&rig, 1, "boot-b", 0);
    assert_orders("n1 start order 0.head#2\n");
    rig_end_run(&rig, 1, 1, "exit_status=1");
    rig_end_run(&rig, 2, 2, "exit_status=2");
    assert_job_0("job_state exit_status", "R -");
    rig_end_run(&rig, 1, 2, "exit_status=3");
    rig_end_run(&rig, 1, 2, "exit_status=4");
    assert_job_0("job_state exit_status", "C 3");
}

START_TEST(a_restarted_node_fails_a_job_that_is_not_rerunnable)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1 Rerunable=n");
    rig_register(&rig, 1, "boot-b", 0);
    assert_job_0("job_state exit_status comment", "C -4 Node n1 was restarted while the job ran");
}

START_TEST(a_job_is_stopped_before_it_is_requeued_for_a_restarted_second_node)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1+n2");
    rig_register(&rig, 2, "boot-b", 0);
    assert_orders("n1 stop order 0.head#1\nn1 conclude order 0.head#1\n");
    rig_end_run(&rig, 1, 1, "exit_status=-4 rerun=True");
    assert_orders("n1 start order 0.head#2\nn2 start order 0.head#2\n");
}

START_TEST(the_script_waits_for_its_sisters_and_so_does_the_end)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1+n2");
    rig_progress(&rig, 2, 1, "ready=True");
    assert_orders("n1 proceed order 0.head#1\n");
    rig_end_run(&rig, 1, 1, "exit_status=3 ready=True used.cpu_ms=1500");
    assert_orders("n2 stop order 0.head#1\n");
    ck_assert_uint_eq(rig.node_replies, 0);
    assert_job_0("job_state", "E");

    rig_crash(&rig);
    rig_register(&rig, 2, "boot-a", 1);
    assert_orders("n2 limits order 0.head#1\nn2 stop order 0.head#1\n");
    rig_end_run(&rig, 2, 1, "exit_status=0 ready=True used.cpu_ms=1500");
    rig_register(&rig, 1, "boot-a", 1);
    rig_end_run(&rig, 1, 1, "exit_status=3 ready=True used.cpu_ms=1500");
    ck_assert_uint_eq(rig.node_replies, 2);
    assert_job_0("job_state exit_status resources_used.cput", "C 3 00:00:03");
}

START_TEST(an_interactive_job_whose_user_never_comes_is_deleted)
{
    rig_submit(&rig, "", "interactive=y Hold_Types=u");
    rig_advance(&rig, 59);
    rig_crash(&rig);
    rig_advance(&rig, 59);
    assert_job_0("job_state", "H");
    rig_advance(&rig, 1);
    assert_job_0("job_state", "C");
}

START_TEST(a_deletion_outlasts_a_crash_and_the_job_never_runs_again)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1");
    server_peer_gone(rig.server, 1);
    rig_ask(&rig, MSG_DELETE, "0", "");
    rig_crash(&rig);
    rig_register(&rig, 1, _i ? "boot-b" : "boot-a", 0);
    assert_orders("");
    assert_job_0("job_state exit_status", "C 271");
}

START_TEST(a_run_that_the_server_does_not_know_is_stopped)
{
    rig_register(&rig, 1, "boot-a", 1);
    assert_orders("n1 stop order 0.head#1\n");
}

START_TEST(failing_starts_are_retried_ever_later_and_then_held)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1 Rerunable=n");
    for (unsigned run = 1; run < 6; run++) {
        rig_end_run(&rig, 1, run, "exit_status=-3 rerun=True reason=ENOSPC");
        rig_advance(&rig, (1 << run) - 1);
        assert_job_0("job_state", "W");
        rig_advance(&rig, 1);
        assert_job_0("job_state", "R");
    }
    rig_end_run(&rig, 1, 6, "exit_status=-3 rerun=True reason=ENOSPC");
    assert_job_0("job_state comment", "H Not Running: held by the server, after 6 failed starts "
                                      "(qrls -h u releases it). It was requeued: ENOSPC");
}

START_TEST(a_completed_job_goes_to_the_history_and_then_leaves_nothing)
{
    rig_submit(&rig, "first", "Hold_Types=u");
    rig_submit(&rig, "", "Hold_Types=u");
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_BLOBS), 2);
    rig_ask(&rig, MSG_DELETE, "0", "");
    rig_advance(&rig, 3600);
    assert_job_0("job_state", "C");
    rig_crash(&rig);
    rig_advance(&rig, 1);
    assert_job_0("job_state", "gone");
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_HISTORY), 1);
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_BLOBS), 2);

    rig_advance(&rig, (int64_t)31 * DAY_S);
    rig_ask(&rig, MSG_DELETE, "1", "purge=True");
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_HISTORY), 1);
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_BLOBS), 0);
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_JOBS), 0);

    rig_crash(&rig);
    rig_advance(&rig, DAY_S);
    rig_submit(&rig, "last", "Hold_Types=u");
    assert_text(submitted_id(), "2.head");
    ck_assert_uint_eq(rig_count_records(&rig, TABLE_TOKENS), 1);
}

START_TEST(a_run_from_before_a_restore_is_taken_up_or_lost_but_never_ordered_again)
{
    rig_submit(&rig, "", "Resource_List.nodes=n1");
    rig_crash(&rig);
    rig.server->world.incarnation++;
    rig_register(&rig, 1, "boot-a", 1);
    assert_job_0("job_state", "R");
    rig_register(&rig, 1, "boot-a", 0);
    assert_job_0("job_state exit_status start_count", "C -4 1");
}

START_TEST(a_job_that_is_archived_in_the_same_batch_is_still_answered_for)
{
    g_auto(object_status) job = {0};

    rig_submit(&rig, "", "Hold_Types=u");
    rig_ask(&rig, MSG_DELETE, "0", "");
    rig_send(&rig, RIG_CLIENT, MSG_WAIT, NULL, &(struct job_args){"0"});
    rig_advance(&rig, DAY_S);
    ck_assert(reply_decode(MSG_WAIT, reader_of(rig.reply), NULL, &job, NULL));
    ck_assert_str_eq(attrs_get(&job.attributes, "comment"), "Deleted by ann@head");
}

START_TEST(a_submission_that_draws_huge_warnings_is_answered)
{
    g_autofree char *value = g_strnfill(60000, 'x');
    g_auto(Attrs) attributes = {0};

    for (int i = 0; i < 120; i++)
        attrs_append(&attributes, "Resource_List.other", value);
    rig_send(&rig, RIG_CLIENT, MSG_SUBMIT, "token", &(struct submit_args){"batch", attributes});
    rig_commit(&rig);
    assert_text(submitted_id(), "0.head");
}

START_TEST(an_idle_server_has_nothing_to_wake_for)
{
    rig_submit(&rig, "", "Resource_List.nodes=2:ppn=2");
    rig_submit(&rig, "", "Resource_List.nodes=2:ppn=2");
    rig_submit(&rig, "", "Hold_Types=u");
    ck_assert_int_eq(world_next_alarm_ms(&rig.server->world), INT64_MAX);
}

static void manage(enum object_kind kind, char *name, char *attribute, char *value)
{
    struct change change = {attribute, CHANGE_SET, value};

    rig_send(&rig, RIG_CLIENT, MSG_MANAGE, "",
             &(struct manage_args){MANAGE_SET, kind, name, {1, &change}});
}

/* Each job is a cohort of its own, of one of three shapes. */
START_TEST(a_new_policy_for_a_long_queue_takes_turns_and_nothing_starts_by_the_old)
{
    int turns = 0;

    manage(OBJECT_SERVER, "", "scheduling", "False");
    for (int job = 0; job < 7000; job++) {
        g_auto(Attrs) attributes = {0};

        attrs_setf(&attributes, "Account_Name", "a%d", job);
        attrs_set(&attributes, "Resource_List.nodes", "2:ppn=2");
        attrs_set_number(&attributes, "Resource_List.walltime", 60 + job % 3);
        rig_send(&rig, RIG_CLIENT, MSG_SUBMIT, "",
                 &(struct submit_args){"batch", attributes, .script = {4, "true"}});
    }
    manage(OBJECT_ACCOUNT, "a5000", "Priority", "100");
    manage(OBJECT_SERVER, "", "scheduling", "True");
    do {
        rig_commit(&rig);
        turns++;
    } while (!rig.orders->len && world_next_alarm_ms(&rig.server->world) <= rig.now_ms);
    assert_orders("n1 start order 5000.head#1\nn2 start order 5000.head#1\n");
    ck_assert_int_gt(turns, 1);
}

TCase *core_tests(void)
{
    TCase *tests = tcase_create("core");

    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, jobs_that_fit_are_admitted_and_started_in_one_commit);
    tcase_add_loop_test(tests, a_retry_acts_once_whether_the_crash_was_before_the_commit_or_after,
                        0, 2);
    tcase_add_test(tests, an_order_that_never_arrived_is_sent_again_and_one_that_did_is_not);
    tcase_add_test(tests, only_the_first_report_of_the_current_run_from_its_node_counts);
    tcase_add_test(tests, a_restarted_node_fails_a_job_that_is_not_rerunnable);
    tcase_add_test(tests, a_job_is_stopped_before_it_is_requeued_for_a_restarted_second_node);
    tcase_add_test(tests, the_script_waits_for_its_sisters_and_so_does_the_end);
    tcase_add_test(tests, an_interactive_job_whose_user_never_comes_is_deleted);
    tcase_add_loop_test(tests, a_deletion_outlasts_a_crash_and_the_job_never_runs_again, 0, 2);
    tcase_add_test(tests, a_run_that_the_server_does_not_know_is_stopped);
    tcase_add_test(tests, failing_starts_are_retried_ever_later_and_then_held);
    tcase_add_test(tests, a_completed_job_goes_to_the_history_and_then_leaves_nothing);
    tcase_add_test(tests, a_run_from_before_a_restore_is_taken_up_or_lost_but_never_ordered_again);
    tcase_add_test(tests, a_job_that_is_archived_in_the_same_batch_is_still_answered_for);
    tcase_add_test(tests, a_submission_that_draws_huge_warnings_is_answered);
    tcase_add_test(tests, a_new_policy_for_a_long_queue_takes_turns_and_nothing_starts_by_the_old);
    tcase_add_test(tests, an_idle_server_has_nothing_to_wake_for);
    return tests;
}
