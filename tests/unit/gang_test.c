/* How the server changes turns, with nodes that answer when the test says. */
#include "tests/unit/rig.h"
#include "tests/unit/suites.h"

static struct rig rig;

#define assert_orders(expected) ck_assert_str_eq(rig.orders->str, expected)

static void set_up(void)
{
    struct change sharing = {"time_sharing", CHANGE_SET, "y"};

    rig_open(&rig);
    rig_register(&rig, 1, "boot-a", 0);
    rig_register(&rig, 2, "boot-a", 0);
    rig_send(&rig, RIG_CLIENT, MSG_MANAGE, "",
             &(struct manage_args){MANAGE_SET, OBJECT_QUEUE, "batch", {1, &sharing}});
    rig_submit(&rig, "", "Resource_List.nodes=2:ppn=2");
}

static void tear_down(void)
{
    rig_close(&rig);
}

static const struct run *run_of(uint64_t job)
{
    return jobs_by_key(&rig.server->jobs, (struct job_key){job})->run;
}

static void answer(peer_id node, uint64_t job, int64_t question)
{
    g_autofree char *id = g_strdup_printf("%d.head", (int)job);
    g_auto(Attrs) details = {0};

    attrs_set_number(&details, "gang.answer", question);
    rig_send(&rig, node, MSG_RUN_PROGRESS, NULL,
             &(struct run_note){{store_incarnation(rig.store), id, 1}, details});
    rig_commit(&rig);
}

static void answer_on_both_nodes(uint64_t job)
{
    int64_t question = run_of(job)->asked_ms;

    answer(1, job, question);
    answer(2, job, question);
}

static void add_rival(void)
{
    rig_submit(&rig, "", "Resource_List.nodes=2:ppn=2");
    answer_on_both_nodes(0);
    answer_on_both_nodes(1);
}

START_TEST(rivals_change_together_when_every_node_has_answered)
{
    assert_orders("n1 start order 0.head#1\nn2 start order 0.head#1\n");
    rig_submit(&rig, "", "Resource_List.nodes=2:ppn=2");
    answer_on_both_nodes(0);
    answer(1, 1, rig.now_ms);
    answer(2, 1, rig.now_ms - 1);
    assert_orders("");
    assert_text(rig_job(&rig, "0", "gang_share"), "1.00");
    answer(2, 1, rig.now_ms);
    assert_orders("n1 turns order 0.head#1\nn2 turns order 0.head#1\n"
                  "n1 turns order 1.head#1\nn2 turns order 1.head#1\n");
    ck_assert_uint_eq(run_of(0)->tenant->turns.slots ^ run_of(1)->tenant->turns.slots, 3);
    ck_assert_int_gt(run_of(0)->tenant->turns.from_us, rig.now_ms * 1000);
}

START_TEST(a_job_with_a_silent_node_keeps_its_turns_and_holds_nobody_up)
{
    int64_t question = rig.now_ms;

    rig_submit(&rig, "", "Resource_List.nodes=n1");
    answer(1, 0, question);
    answer(1, 1, question);
    assert_orders("");
    rig_advance(&rig, 1);
    assert_orders("n1 turns order 1.head#1\n");
    assert_text(rig_job(&rig, "0", "gang_share"), "1.00");
    /* By now n1 may have fallen silent, so both are asked again. */
    rig_advance(&rig, 60);
    answer(2, 0, question);
    assert_text(rig_job(&rig, "0", "gang_share"), "1.00");
    answer_on_both_nodes(0);
    ck_assert_uint_eq(run_of(0)->tenant->turns.slots ^ run_of(1)->tenant->turns.slots, 3);
}

START_TEST(a_job_that_loses_its_last_rival_is_thawed_although_a_mom_is_dead)
{
    int64_t question = rig.now_ms;

    rig_submit(&rig, "", "Resource_List.nodes=n1");
    answer(1, 1, question);
    answer_on_both_nodes(0);
    assert_text(rig_job(&rig, "0", "gang_share"), "0.50");
    server_peer_gone(rig.server, 2);
    rig_advance(&rig, 5);
    rig_ask(&rig, MSG_DELETE, "1", "purge=True");
    ck_assert_ptr_nonnull(strstr(rig.orders->str, "n1 turns order 0.head#1\n"));
    assert_text(rig_job(&rig, "0", "gang_share"), "1.00");
}

START_TEST(a_restarted_server_goes_on_with_the_same_turns)
{
    add_rival();

    struct turns before = run_of(1)->tenant->turns;

    rig_advance(&rig, 100 + _i);
    rig_crash(&rig);
    rig_commit(&rig);
    ck_assert(turns_equal(&before, &run_of(1)->tenant->planned));
    ck_assert_uint_eq(run_of(1)->unanswered, 0);
    rig_advance(&rig, 101 - _i);
    assert_text(rig_job(&rig, "1", "job_state gang_row gang_share resources_used.walltime"),
                "R 1 0.50 00:01:40");
}

START_TEST(a_move_to_a_lower_row_is_stored_with_the_end_that_allowed_it)
{
    add_rival();
    rig_ask(&rig, MSG_DELETE, "0", "purge=True");
    rig_crash(&rig);
    assert_text(rig_job(&rig, "1", "gang_row"), "0");
}

TCase *gang_tests(void)
{
    TCase *tests = tcase_create("gang");

    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, rivals_change_together_when_every_node_has_answered);
    tcase_add_test(tests, a_job_with_a_silent_node_keeps_its_turns_and_holds_nobody_up);
    tcase_add_test(tests, a_job_that_loses_its_last_rival_is_thawed_although_a_mom_is_dead);
    tcase_add_loop_test(tests, a_restarted_server_goes_on_with_the_same_turns, 0, 2);
    tcase_add_test(tests, a_move_to_a_lower_row_is_stored_with_the_end_that_allowed_it);
    return tests;
}
