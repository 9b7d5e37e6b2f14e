/* The change stream, where the test decides when a batch is committed. */
#include "lib/base/error.h"
#include "lib/wire/details.h"
#include "tests/unit/roles.h"
#include "tests/unit/suites.h"

static enum object_kind all_kinds[] = {OBJECT_SERVER, OBJECT_JOB, OBJECT_NODE};

/* The last reply's names and details; "-" if there was none. */
static char *told(void)
{
    g_auto(changes_page) page = {0};

    if (!scene.reply)
        return g_strdup("-");

    GString *text = g_string_new(NULL);

    ck_assert(reply_decode(MSG_CHANGES, reader_of(scene.reply), NULL, &page, NULL));
    for (u_int i = 0; i < page.objects.objects_len; i++)
        g_string_append_printf(text, "%s ", page.objects.objects_val[i].name);
    ATTRS_FOREACH (each, &page.details)
        g_string_append_printf(text, "(%s) ", each.name);
    return g_strchomp(g_string_free(text, FALSE));
}

static char *follow(enum who who, const char *option, const char *value)
{
    struct changes_args arguments = {{G_N_ELEMENTS(all_kinds), all_kinds}, pair(option, value)};

    ck_assert_int_eq(ask(who, MSG_CHANGES, &arguments), 0);
    return told();
}

static void alter(char *id)
{
    ck_assert_int_eq(ask(OWNER, MSG_ALTER, &(struct job_args){id, pair("Job_Name", "new")}), 0);
}

static void note_nodes(int count)
{
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("node%d", i);

        journal_note(scene.server->world.journal, OBJECT_NODE, name, NULL);
    }
}

START_TEST(there_is_a_journal_only_while_somebody_follows)
{
    ck_assert_ptr_null(scene.server->world.journal);
    assert_text(follow(OWNER, NULL, NULL), "(list_again)");
    ck_assert_ptr_nonnull(scene.server->world.journal);
    assert_text(follow(OWNER, OPTION_WAIT, "True"), "-");
    server_peer_gone(scene.server, RIG_CLIENT);
    alter("1");
    ck_assert_ptr_null(scene.server->world.journal);
}

START_TEST(an_object_is_named_once_at_its_latest_change)
{
    g_free(follow(OWNER, NULL, NULL));
    alter("1");
    alter("2");
    alter("1");
    assert_text(follow(OWNER, NULL, NULL), "2.head 1.head");
    assert_text(follow(OWNER, NULL, NULL), "");
    alter("1");
    alter("2");
    assert_text(follow(OWNER, OPTION_JOB, "2"), "2.head");
}

START_TEST(one_who_waits_is_woken_by_the_batch_that_has_the_change)
{
    g_free(follow(OWNER, NULL, NULL));
    assert_text(follow(OWNER, OPTION_WAIT, "True"), "-");
    rig_advance(&scene, 1);
    assert_text(told(), "-");
    rig_send(&scene, 1, MSG_RUN_END, NULL,
             &(struct run_note){the_run(), pair(DETAIL_EXIT_STATUS, "0")});
    server_settle(scene.server);
    ck_assert_uint_gt(scene.server->world.batch->writes->len, 0);
    ck_assert_ptr_null(scene.server->world.prompt_reply);
    rig_commit(&scene);
    assert_text(told(), "");
    assert_text(follow(OWNER, OPTION_WAIT, "True"), "n1 0.head");
}

START_TEST(another_users_job_is_not_named)
{
    g_free(follow(OTHER, NULL, NULL));
    alter("1");
    assert_text(follow(OTHER, NULL, NULL), "");
    set_as(MANAGER, OBJECT_SERVER, "", "query_other_jobs", "True");
    assert_text(follow(OTHER, NULL, NULL), "(list_again)");
    alter("1");
    assert_text(follow(OTHER, NULL, NULL), "1.head");
    set_as(MANAGER, OBJECT_SERVER, "", "query_other_jobs", "False");
    assert_text(follow(OTHER, NULL, NULL), "(list_again)");
}

START_TEST(one_who_falls_behind_is_told_to_list_again)
{
    g_free(follow(OWNER, NULL, NULL));
    note_nodes(JOURNAL_LENGTH);
    note_nodes(JOURNAL_LENGTH);

    g_autofree char *first_page = follow(OWNER, NULL, NULL);

    ck_assert(g_str_has_prefix(first_page, "node0 node1 "));
    ck_assert(g_str_has_suffix(first_page, " node999 (more)"));
    note_nodes(JOURNAL_LENGTH + 1);
    ck_assert_uint_eq(g_hash_table_size(scene.server->world.journal->entries), JOURNAL_LENGTH);
    assert_text(follow(OWNER, NULL, NULL), "(list_again)");
    assert_text(follow(OWNER, NULL, NULL), "");
}

START_TEST(unknown_kinds_and_options_are_refused)
{
    ck_assert_int_eq(
        ask(OWNER, MSG_CHANGES, &(struct changes_args){{1, (enum object_kind[]){OBJECT_HOOK}}}),
        PBSE_IVALREQ);
    ck_assert_int_eq(ask(OWNER, MSG_CHANGES, &(struct changes_args){.options = pair("x", "")}),
                     PBSE_IVALREQ);
    ck_assert_int_eq(
        ask(OWNER, MSG_CHANGES, &(struct changes_args){.options = pair(OPTION_JOB, "x")}),
        PBSE_UNKJOBID);
    ck_assert_ptr_null(scene.server->world.journal);
}

/* How many objects all the pages have; or minus the error. */
static int count_named(enum who who, enum object_kind kind, const char *names)
{
    g_auto(Attrs) options = {0};
    g_autofree char *cursor = g_strdup("");
    int count = 0;

    attrs_set(&options, OPTION_NAMES, names);
    do {
        g_auto(status_page) page = {0};
        int code = ask(who, MSG_STATUS,
                       &(struct status_args){kind, "", .cursor = cursor, .options = options});

        if (code)
            return -code;
        ck_assert(reply_decode(MSG_STATUS, reader_of(scene.reply), NULL, &page, NULL));
        count += (int)page.objects.objects_len;
        g_free(cursor);
        cursor = g_strdup(page.cursor);
    } while (*cursor);
    return count;
}

START_TEST(a_listing_by_names_leaves_out_what_is_missing_or_hidden)
{
    ck_assert_int_eq(count_named(OWNER, OBJECT_JOB, "0,7,2.head,x"), 2);
    ck_assert_int_eq(count_named(OTHER, OBJECT_JOB, "0,7,2.head,x"), 0);
    ck_assert_int_eq(count_named(OTHER, OBJECT_NODE, "n2,n7"), 1);
    ck_assert_int_eq(count_named(OTHER, OBJECT_QUEUE, "batch"), -PBSE_IVALREQ);
}

START_TEST(a_listing_by_names_comes_in_pages_up_to_its_limit)
{
    enum object_kind kind = _i ? OBJECT_NODE : OBJECT_JOB;
    const char *item = _i ? ",n1" : ",1";
    g_autoptr(GString) names = g_string_new(item + 1);

    for (int i = 1; i < MOST_NAMES; i++)
        g_string_append(names, item);
    ck_assert_int_eq(count_named(OWNER, kind, names->str), MOST_NAMES);
    ck_assert_int_eq(count_named(OWNER, kind, g_string_append(names, item)->str), -PBSE_IVALREQ);
}

TCase *changes_tests(void)
{
    TCase *tests = tcase_create("changes");

    tcase_add_checked_fixture(tests, set_scene, clear_scene);
    tcase_add_test(tests, there_is_a_journal_only_while_somebody_follows);
    tcase_add_test(tests, an_object_is_named_once_at_its_latest_change);
    tcase_add_test(tests, one_who_waits_is_woken_by_the_batch_that_has_the_change);
    tcase_add_test(tests, another_users_job_is_not_named);
    tcase_add_test(tests, one_who_falls_behind_is_told_to_list_again);
    tcase_add_test(tests, unknown_kinds_and_options_are_refused);
    tcase_add_test(tests, a_listing_by_names_leaves_out_what_is_missing_or_hidden);
    tcase_add_loop_test(tests, a_listing_by_names_comes_in_pages_up_to_its_limit, 0, 2);
    return tests;
}
