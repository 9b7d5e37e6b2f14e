/* Ways round the rights, by requests that the caller may make. */
#include "lib/base/error.h"
#include "lib/wire/details.h"
#include "server/requests/relay.h"
#include "server/requests/tokens.h"
#include "tests/unit/roles.h"
#include "tests/unit/suites.h"

static bool reply_has_secret(void)
{
    struct reader reply = reader_of(scene.reply);

    return memmem(reply.data, reply.size, SECRET, strlen(SECRET));
}

static void check_listings(struct attrs options)
{
    for (size_t i = 0; i < job_attributes.count; i++) {
        char *name = (char *)job_attributes.rows[i].name;

        for (enum who who = OTHER; who <= OPERATOR; who += OPERATOR - OTHER) {
            ck_assert_int_eq(
                ask(who, MSG_STATUS,
                    &(struct status_args){OBJECT_JOB, "", {1, &name}, {0}, "", options}),
                0);
            ck_assert_msg(!reply_has_secret(), "%s is shown to role %d", name, who);
        }
    }
    for (enum who who = OTHER; who <= MANAGER; who++) {
        ask(who, MSG_STATUS, &(struct status_args){OBJECT_JOB, "1", {0}, {0}, "", options});
        ck_assert_int_eq(reply_has_secret(), who == OWNER || who == MANAGER);
    }
}

START_TEST(variables_and_arguments_are_shown_only_to_the_owner_and_managers)
{
    set_as(MANAGER, OBJECT_SERVER, "", "query_other_jobs", "y");
    ck_assert_int_eq(
        ask(OWNER, MSG_ALTER, &(struct job_args){"1", pair("Variable_List.MORE", SECRET)}), 0);
    check_listings(pair(NULL, NULL));
    ask(OTHER, MSG_FORECAST, &(struct forecast_args){{2, (char *[]){"0", "1"}}});
    ck_assert(!reply_has_secret());
    set_as(MANAGER, OBJECT_SERVER, "", "keep_completed", "10");
    ask(OWNER, MSG_DELETE, &(struct job_args){"1"});
    check_listings(pair(NULL, NULL));
    ask(OTHER, MSG_WAIT, &(struct job_args){"1"});
    ck_assert(!reply_has_secret());
    rig_advance(&scene, 20);
    check_listings(pair(OPTION_HISTORY, "True"));
}

START_TEST(no_condition_tests_what_is_not_shown)
{
    static char *const names[] = {"Variable_List", "Variable_List.WORD", "submit_args",
                                  "job_arguments", "submit_token",       "substate",
                                  "queue_rank"};

    set_as(MANAGER, OBJECT_SERVER, "", "query_other_jobs", "y");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        for (enum comparison test = COMPARE_EQ; test <= COMPARE_IN; test++) {
            struct condition condition = {names[i], test, "1"};

            ck_assert_int_eq(ask(OTHER, MSG_STATUS,
                                 &(struct status_args){OBJECT_JOB, "", {0}, {1, &condition}, ""}),
                             PBSE_IVALREQ);
        }
}

START_TEST(another_users_past_is_private_too)
{
    struct status_args past = {OBJECT_JOB, "1", .cursor = ""};

    ask(OPERATOR, MSG_DELETE, &(struct job_args){"1", pair(OPTION_PURGE, "True")});
    past.options = pair(OPTION_HISTORY, "True");
    for (enum who who = OTHER; who <= OWNER; who++) {
        ck_assert_int_eq(ask(who, MSG_STATUS, &past), who == OWNER ? 0 : PBSE_PERM);
        ck_assert_int_eq(ask(who, MSG_WAIT, &(struct job_args){"1"}), who == OWNER ? 0 : PBSE_PERM);
    }
}

START_TEST(a_token_answers_only_its_own_user)
{
    ck_assert_int_eq(ask_as(&callers[OWNER], MSG_HOLD, "t", &(struct job_args){"2"}), 0);
    ck_assert_int_eq(ask_as(&callers[OTHER], MSG_HOLD, "t", &(struct job_args){"2"}), PBSE_PERM);
    ask(OTHER, MSG_SUBMIT, &(struct submit_args){"batch", pair("submit_token", "Hold_Types")});
    assert_text(rig_job(&scene, "3", "euser"), "bob");
}

START_TEST(a_users_tokens_have_a_limit)
{
    g_autoptr(GBytes) reply = g_bytes_new_take(g_malloc0(1 << 20), 1 << 20);
    struct job_args hold = {"2"};

    for (int i = 0; i < 256; i++) {
        g_autofree char *token = g_strdup_printf("%d", i);
        struct token_key key = tokens_key(callers[OWNER].uid, MSG_HOLD, token);

        ck_assert(tokens_make_room(scene.server->tokens, callers[OWNER].uid, NULL));
        tokens_remember(scene.server->tokens, &key, reply);
        batch_free(world_take_batch(&scene.server->world));
    }
    ck_assert_int_eq(ask_as(&callers[OWNER], MSG_HOLD, "new", &hold), PBSE_RESCUNAV);
    ck_assert_int_eq(ask_as(&callers[OWNER], MSG_HOLD, "0", &hold), 0);
    ck_assert_int_eq(ask_as(&callers[OPERATOR], MSG_HOLD, "new", &hold), 0);
    rig_advance(&scene, 60);
    ck_assert_int_eq(ask_as(&callers[OWNER], MSG_HOLD, "new", &hold), 0);
}

START_TEST(a_request_cannot_say_who_asks)
{
    static const struct attr claims[] = {{"euser", "owen"},       {"Job_Owner", "owen@login"},
                                         {"egroup", "wheel"},     {"User_List", "owen"},
                                         {"group_list", "wheel"}, {"submit_host", "head"}};

    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
        ck_assert_int_ne(ask(OTHER, MSG_SUBMIT,
                             &(struct submit_args){"batch", pair(claims[i].name, claims[i].value)}),
                         0);
    ask(OTHER, MSG_SUBMIT, &(struct submit_args){"batch", {0}, pair("PBS_O_HOST", "head")});
    assert_text(rig_job(&scene, "3", "Job_Owner Variable_List.PBS_O_HOST"), "bob@login login");
}

START_TEST(an_operator_cannot_act_as_a_jobs_owner)
{
    static const struct attr changes[] = {
        {"Output_Path", "/x"},       {"Error_Path", "/x"},
        {"Input_Path", "/x"},        {"Join_Path", "oe"},
        {"Keep_Files", "o"},         {"umask", "0"},
        {"Shell_Path_List", "/x"},   {"interpreter", "/x"},
        {"job_arguments", "x"},      {"Variable_List.X", "x"},
        {"stagein", "/x@login:/y"},  {"Resource_List.prologue", "/x"},
        {"stageout", "/x@login:/y"}, {"Resource_List.epilogue", "/x"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        for (enum who who = OWNER; who <= MANAGER; who++)
            ck_assert_int_eq(ask(who, MSG_ALTER,
                                 &(struct job_args){"1", pair(changes[i].name, changes[i].value)}),
                             who == OPERATOR ? PBSE_PERM : 0);
    for (enum who who = OPERATOR; who <= MANAGER; who++) {
        int code = who == OPERATOR ? PBSE_PERM : 0;

        ck_assert_int_eq(set_as(who, OBJECT_QUEUE, "batch", "resources_default.prologue", "/x"),
                         code);
        ck_assert_int_eq(set_as(who, OBJECT_SERVER, "", "resources_max.epilogue", "/x"), code);
    }
}

START_TEST(an_operator_sets_nothing_that_is_a_managers)
{
    static char *const objects[] = {[OBJECT_SERVER] = "",
                                    [OBJECT_QUEUE] = "batch",
                                    [OBJECT_NODE] = "n1",
                                    [OBJECT_USER] = "bob"};
    static const char *const weighty[] = {"managers",  "operators",       "acl_roots",
                                          "acl_users", "acl_user_enable", "query_other_jobs",
                                          "mail_from", "sendmail_path",   "submit_hosts"};

    for (size_t i = 0; i < G_N_ELEMENTS(weighty); i++)
        ck_assert_int_eq(attribute_find(&server_attributes, weighty[i])->setter, ROLE_MANAGER);
    for (enum object_kind kind = 0; kind < G_N_ELEMENTS(objects); kind++)
        for (size_t i = 0; objects[kind] && i < attributes_of(kind)->count; i++) {
            const struct attribute *row = &attributes_of(kind)->rows[i];

            if (row->setter == ROLE_MANAGER)
                ck_assert_int_eq(set_as(OPERATOR, kind, objects[kind], row->name, "1"),
                                 PBSE_ATTRRO);
        }
    ck_assert_int_eq(ask(OPERATOR, MSG_HOLD, &(struct job_args){"2", pair(OPTION_HOLDS, "s")}),
                     PBSE_PERM);
}

static peer_id route(const struct caller *caller, struct place from, struct place to)
{
    g_autoptr(GBytes) bytes =
        codec_encode(CODEC(packet), &(struct packet){the_run(), from, to, 1, PACKET_PROBE});
    g_autoptr(GBytes) bounce = NULL;

    return relay_route(scene.server, caller, reader_of(bytes), &bounce);
}

START_TEST(nobody_speaks_for_another)
{
    struct caller relays[] = {callers[NODE], callers[OTHER_NODE]};
    struct caller other = callers[OTHER];
    struct place outside = {PLACE_OUTSIDE, 7};
    struct run_note note = {the_run(), pair(DETAIL_SESSION, "5")};

    for (guint i = 0; i < G_N_ELEMENTS(relays); i++) {
        relays[i].peer = 11 + i;
        ask_as(&relays[i], MSG_NODE_RELAY, NULL, &(struct relay_args){relays[i].host, "boot"});
    }
    ask(OTHER_NODE, MSG_RUN_PROGRESS, &note);
    ask(OTHER_NODE, MSG_NODE_REPORT, &(struct node_report){.runs = {1, &note}});
    ask(OTHER_NODE, MSG_RUN_END, &note);
    assert_text(rig_job(&scene, "0", "job_state session_id"), "R -");
    ask(OWNER, MSG_ATTACH, &(struct job_args){"0", pair(OPTION_PORT, "7")});
    other.peer++;
    ck_assert_uint_eq(route(&callers[OWNER], outside, (struct place){0}), relays[0].peer);
    ck_assert_uint_eq(route(&relays[0], (struct place){0}, outside), RIG_CLIENT);
    ck_assert_uint_eq(route(&other, outside, (struct place){0}), 0);
    ck_assert_uint_eq(route(&callers[OWNER], (struct place){0, 1}, (struct place){0}), 0);
    ck_assert_uint_eq(route(&relays[1], (struct place){0}, outside), 0);
    ck_assert_uint_eq(route(&relays[1], outside, (struct place){0}), 0);
    ask(NODE, MSG_RUN_END, &(struct run_note){the_run(), pair(DETAIL_SESSION, "5")});
    ck_assert_uint_eq(route(&callers[OWNER], outside, (struct place){0}), 0);
}

TCase *side_doors_tests(void)
{
    TCase *tests = tcase_create("side_doors");

    tcase_add_checked_fixture(tests, set_scene, clear_scene);
    tcase_add_test(tests, variables_and_arguments_are_shown_only_to_the_owner_and_managers);
    tcase_add_test(tests, no_condition_tests_what_is_not_shown);
    tcase_add_test(tests, another_users_past_is_private_too);
    tcase_add_test(tests, a_token_answers_only_its_own_user);
    tcase_add_test(tests, a_users_tokens_have_a_limit);
    tcase_add_test(tests, a_request_cannot_say_who_asks);
    tcase_add_test(tests, an_operator_cannot_act_as_a_jobs_owner);
    tcase_add_test(tests, an_operator_sets_nothing_that_is_a_managers);
    tcase_add_test(tests, nobody_speaks_for_another);
    return tests;
}
