/* Every request, from every role. The server itself says which types it knows, so a new one fails
 * here until it has a row. */
#include "lib/base/error.h"
#include "lib/wire/details.h"
#include "tests/unit/roles.h"
#include "tests/unit/suites.h"

#define LAST_TYPE 1023

#define ONLY(who) (1 << (who))
#define ADMINISTRATORS (ONLY(OPERATOR) | ONLY(MANAGER))
#define KEEPERS (ONLY(OWNER) | ADMINISTRATORS)
#define USERS (ONLY(OTHER) | KEEPERS)
#define NODES (ONLY(NODE) | ONLY(OTHER_NODE))

static const struct row {
    enum message_type type;
    unsigned allowed;
    char *job; /* with an option and its value, for those that take job_args */
    const char *option;
    const char *value;
} rows[] = {
    {MSG_STATUS, KEEPERS},
    {MSG_MANAGE, ADMINISTRATORS},
    {MSG_SUBMIT, USERS},
    {MSG_DELETE, KEEPERS, "0"},
    {MSG_HOLD, KEEPERS, "2"},
    {MSG_RELEASE, KEEPERS, "1"},
    {MSG_ALTER, KEEPERS, "1", "Priority", "1"},
    {MSG_RUN, ADMINISTRATORS, "2"},
    {MSG_SIGNAL, KEEPERS, "0"},
    {MSG_WAIT, KEEPERS, "0"},
    {MSG_RERUN, ADMINISTRATORS, "0"},
    {MSG_MESSAGE, KEEPERS, "0", OPTION_MESSAGE, "hello"},
    {MSG_ATTACH, ONLY(OWNER), "0", OPTION_PORT, "7"},
    {MSG_MOVE, KEEPERS, "1", OPTION_QUEUE, "batch"},
    {MSG_SWAP, KEEPERS, "1", OPTION_OTHER, "2"},
    {MSG_SHUTDOWN, ADMINISTRATORS},
    {MSG_FORECAST, KEEPERS},
    {MSG_DRY_RUN, USERS},
    {MSG_OPENINGS, USERS},
    {MSG_STATISTICS, USERS},
    {MSG_CHANGES, USERS},
    {MSG_NODE_REGISTER, NODES},
    {MSG_NODE_REPORT, NODES},
    {MSG_RUN_PROGRESS, NODES},
    {MSG_RUN_END, NODES},
    {MSG_NODE_RELAY, NODES},
};

static int try_row(const struct row *row, enum who who)
{
    struct caller anew = callers[who];

    anew.peer = anew.peer == RIG_CLIENT ? RIG_CLIENT : 3;
    switch (row->type) {
    case MSG_STATUS:
        return ask(who, row->type, &(struct status_args){OBJECT_JOB, "0", .cursor = ""});
    case MSG_MANAGE:
        return set_as(who, OBJECT_SERVER, "", "comment", "x");
    case MSG_SUBMIT:
    case MSG_DRY_RUN:
        return ask(who, row->type, &(struct submit_args){"batch"});
    case MSG_FORECAST:
        return ask(who, row->type, &(struct forecast_args){{1, (char *[]){"2"}}});
    case MSG_CHANGES:
        return ask(who, row->type, &(struct changes_args){0});
    case MSG_NODE_REGISTER:
        return ask_as(&anew, row->type, NULL, &(struct registration){"n3", "boot"});
    case MSG_NODE_RELAY:
        return ask_as(&anew, row->type, NULL, &(struct relay_args){"n1", "boot"});
    case MSG_NODE_REPORT:
        return ask(who, row->type, &(struct node_report){0});
    case MSG_RUN_PROGRESS:
    case MSG_RUN_END:
        return ask(who, row->type, &(struct run_note){the_run()});
    default:
        return row->job
                 ? ask(who, row->type, &(struct job_args){row->job, pair(row->option, row->value)})
                 : ask(who, row->type, &(struct attrs){0});
    }
}

START_TEST(every_request_that_the_server_knows_has_a_row)
{
    for (uint32_t type = 0; type <= LAST_TYPE; type++) {
        g_autoptr(GError) error = NULL;
        bool has_row = false;

        server_handle(scene.server, &callers[STRANGER], &(struct frame){type, 1});
        rig_commit(&scene);
        ck_assert(!reply_decode(MSG_REPLY, reader_of(scene.reply), NULL, NULL, &error));
        for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
            has_row |= rows[i].type == type;
        ck_assert_msg(has_row == (error->code != PBSE_UNKREQ), "type %u", type);
    }
}

START_TEST(each_role_may_do_what_it_should_and_no_more)
{
    const struct row *row = &rows[_i];

    for (enum who who = 0; who < WHO_COUNT; who++) {
        bool is_allowed = row->allowed & ONLY(who);
        int code = try_row(row, who);

        ck_assert_msg(code == (is_allowed ? 0 : PBSE_PERM), "%s from role %d: %d",
                      message_form(row->type)->name, who, code);
        ck_assert(is_allowed || (!last_writes && !scene.orders->len));
        if (is_allowed) {
            clear_scene();
            set_scene();
        }
    }
}

TCase *rights_tests(void)
{
    TCase *tests = tcase_create("rights");

    tcase_add_checked_fixture(tests, set_scene, clear_scene);
    tcase_add_test(tests, every_request_that_the_server_knows_has_a_row);
    tcase_add_loop_test(tests, each_role_may_do_what_it_should_and_no_more, 0, G_N_ELEMENTS(rows));
    return tests;
}
