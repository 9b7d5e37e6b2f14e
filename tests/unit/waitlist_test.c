#include "server/sched/waitlist.h"
#include "tests/unit/suites.h"

#define MANY 10000

struct trial {
    struct waitlist *list;
    int64_t free_cpus;
    int offers;
    GString *started;
};

static enum offer_result offer(void *context, struct waiter *waiter)
{
    struct trial *trial = context;
    int64_t cpus = request_cpus(waiter->cohort->demand->request);

    trial->offers++;
    if (cpus > trial->free_cpus)
        return OFFER_BLOCKED;
    trial->free_cpus -= cpus;
    g_string_append_printf(trial->started, "%d ", (int)waiter->rank);
    waitlist_remove(trial->list, waiter);
    return OFFER_TAKEN;
}

static struct standing by_own_priority(void *bonus, const struct cohort *cohort)
{
    return (struct standing){.priority = cohort->demand->priority
                                       + (bonus && cohort->first->rank == 2 ? *(int *)bonus : 0)};
}

static void add(struct trial *trial, struct waiter *waiter, const void *party, const char *nodes,
                int priority)
{
    g_autoptr(Need) need =
        need_new((struct demand){request_from_nodes(nodes, NULL), .priority = priority});

    waitlist_add(trial->list, waiter, (struct owner){party}, "", need);
}

static int offers_in_a_pass(struct trial *trial)
{
    trial->offers = 0;
    waitlist_pass(trial->list, offer, trial);
    return trial->offers;
}

START_TEST(a_pass_visits_cohorts_and_only_after_a_change)
{
    g_autofree struct waiter *waiters = g_new0(struct waiter, MANY + 1);
    g_autoptr(GString) started = g_string_new(NULL);
    struct trial trial = {waitlist_new(by_own_priority, NULL, true), .started = started};

    for (int i = 0; i <= MANY; i++) {
        if (i == MANY)
            ck_assert_int_eq(offers_in_a_pass(&trial), 2);
        waiters[i].rank = (uint64_t)i;
        add(&trial, &waiters[i], "ann", i % 2 ? "2" : "3", 0);
    }
    ck_assert_int_eq(offers_in_a_pass(&trial), 0);
    trial.free_cpus = 7;
    waitlist_unblock(trial.list);
    ck_assert_int_eq(offers_in_a_pass(&trial), 5);
    ck_assert_str_eq(started->str, "0 1 3 ");
    waitlist_free(trial.list);
}

START_TEST(jobs_start_by_priority_then_rank)
{
    static const int priorities[] = {0, 5, -9, 0, 5};
    struct waiter waiters[] = {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}};
    int bonus = 0;
    g_autoptr(GString) started = g_string_new(NULL);
    struct trial trial = {waitlist_new(by_own_priority, &bonus, true), .started = started};

    for (size_t i = 0; i < G_N_ELEMENTS(waiters); i++)
        add(&trial, &waiters[i], "ann", i % 2 ? "2" : "1", priorities[i]);
    offers_in_a_pass(&trial);
    bonus = 100;
    waitlist_reorder(trial.list);
    waitlist_unblock(trial.list);
    trial.free_cpus = 100;
    offers_in_a_pass(&trial);
    ck_assert_str_eq(started->str, "2 1 4 0 3 ");
    waitlist_free(trial.list);
}

#define USERS 20
#define JOBS 400

/* A small scheduler, whose users have standings and limits that change. */
struct market {
    struct waitlist *list;
    struct waiter waiters[JOBS];
    int standings[USERS];
    bool is_limited[USERS];
    int64_t free_cpus;
    int offers;
    int offers_left; /* until it pauses */
    GString *started;
};

static struct standing by_user(void *market, const struct cohort *cohort)
{
    return (struct standing){.priority =
                                 ((struct market *)market)->standings[cohort->first->rank % USERS]};
}

static enum offer_result offer_in_market(void *context, struct waiter *waiter)
{
    struct market *market = context;
    int64_t cpus = request_cpus(waiter->cohort->demand->request);

    if (!market->offers_left--)
        return OFFER_PAUSE;
    market->offers++;
    if (market->is_limited[waiter->rank % USERS])
        return OFFER_BLOCKED;
    if (cpus > market->free_cpus)
        return OFFER_SHAPE_BLOCKED;
    market->free_cpus -= cpus;
    g_string_append_printf(market->started, "%d ", (int)waiter->rank);
    waitlist_remove(market->list, waiter);
    return OFFER_TAKEN;
}

static void stir(struct market *market, GRand *random)
{
    int job = g_rand_int_range(random, 0, JOBS);
    int user = g_rand_int_range(random, 0, USERS);
    struct waiter *waiter = &market->waiters[job];
    g_autoptr(Need) need =
        need_new((struct demand){request_from_nodes((char[]){(char)('1' + job % 7), 0}, NULL)});

    waiter->rank = (uint64_t)job;
    if (!waiter->cohort)
        waitlist_add(market->list, waiter, (struct owner){&market->standings[job % USERS]}, "",
                     need);
    else if (job % 3 == 0)
        waitlist_remove(market->list, waiter);
    if (g_rand_int_range(random, 0, 10))
        return;
    market->standings[user] = g_rand_int_range(random, 0, 5);
    market->is_limited[user] = g_rand_int_range(random, 0, 5) == 0;
    market->free_cpus += g_rand_int_range(random, 0, 9);
    waitlist_reorder(market->list);
    waitlist_unblock(market->list);
}

static struct market *play_market(guint32 seed, bool groups_shapes, int offers_at_once)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct market *market = g_new0(struct market, 1);

    market->list = waitlist_new(by_user, market, groups_shapes);
    market->started = g_string_new(NULL);
    for (int round = 0; round < 2000; round++) {
        stir(market, random);
        do
            market->offers_left = offers_at_once;
        while (waitlist_pass(market->list, offer_in_market, market) == OFFER_PAUSE);
    }
    waitlist_free(market->list);
    return market;
}

START_TEST(shapes_and_pauses_save_offers_and_change_no_start)
{
    g_autofree struct market *plain = play_market((guint32)_i, false, G_MAXINT);
    g_autofree struct market *grouped = play_market((guint32)_i, true, 1 + _i);
    g_autoptr(GString) expected = plain->started;
    g_autoptr(GString) started = grouped->started;

    ck_assert_uint_gt(expected->len, 500);
    ck_assert_str_eq(started->str, expected->str);
    ck_assert_int_lt(grouped->offers, plain->offers / 2);
}

/* Jobs come and go between the steps, and so do whole shapes. */
START_TEST(a_reordering_in_steps_ends_as_one_at_once_does)
{
    g_autoptr(GString) at_once = g_string_new(NULL);
    g_autoptr(GString) stepwise = g_string_new(NULL);
    int steps = 0;

    for (int in_steps = 0; in_steps < 2; in_steps++) {
        g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
        g_autofree struct market *market = g_new0(struct market, 1);
        guint count = 0;

        market->list = waitlist_new(by_user, market, true);
        market->started = in_steps ? stepwise : at_once;
        for (int round = 0; round < JOBS; round++)
            stir(market, random);
        for (int user = 0; user < USERS; user++) {
            market->standings[user] = g_rand_int_range(random, 0, 1000);
            market->is_limited[user] = false;
        }
        waitlist_begin_reorder(market->list);
        for (int job = 0; job < JOBS; job++) {
            if (in_steps && job % 100 == 0)
                steps += !waitlist_reorder_some(market->list, 1, &count);
            if (market->waiters[job].cohort && (job % 7 < 3 || job % 11 == 0))
                waitlist_remove(market->list, &market->waiters[job]);
        }
        ck_assert(waitlist_reorder_some(market->list, G_MAXUINT, &count));
        market->free_cpus = market->offers_left = G_MAXINT;
        waitlist_pass(market->list, offer_in_market, market);
        waitlist_free(market->list);
    }
    ck_assert_int_gt(steps, 2);
    ck_assert_uint_gt(at_once->len, 100);
    ck_assert_str_eq(stepwise->str, at_once->str);
}

START_TEST(members_leave_in_order_however_they_came)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    struct waiter waiters[JOBS];
    bool is_in[JOBS] = {0};
    struct members members = {0};

    for (int round = 0; round < 20 * JOBS; round++) {
        int job = round % 3 ? g_rand_int_range(random, 0, 1 + _i * _i) : round % JOBS;
        const struct waiter *first = NULL;
        int count = 0;

        if (is_in[job]) {
            members_remove(&members, &waiters[job]);
        } else {
            waiters[job] = (struct waiter){job / 10, (uint64_t)job};
            if (members_add(&members, &waiters[job]))
                ck_assert_ptr_ne(members_first(&members), &waiters[job]);
        }
        is_in[job] = !is_in[job];
        for (int other = JOBS - 1; other >= 0; other--) {
            first = is_in[other] ? &waiters[other] : first;
            count += is_in[other];
        }
        ck_assert_ptr_eq(members_first(&members), first);
        ck_assert_int_eq(members_are_several(&members), count > 1);
    }
    members_clear(&members);
}

static enum offer_result offer_unless_outdated(void *context, struct waiter *waiter)
{
    struct market *market = context;

    if (waitlist_pass_is_outdated(market->list) && market->free_cpus)
        return OFFER_FROM_THE_TOP;
    return offer_in_market(market, waiter);
}

START_TEST(what_comes_free_during_a_pause_goes_to_the_first_in_line)
{
    g_autofree struct market *market = g_new0(struct market, 1);
    g_autoptr(GString) started = market->started = g_string_new(NULL);
    g_autoptr(Need) need = need_new((struct demand){request_from_nodes("1", NULL)});

    market->list = waitlist_new(by_user, market, false);
    for (int job = 0; job < 4; job++) {
        market->waiters[job].rank = (uint64_t)job;
        waitlist_add(market->list, &market->waiters[job], (struct owner){&market->standings[job]},
                     "", need);
    }
    market->offers_left = 2;
    ck_assert_int_eq(waitlist_pass(market->list, offer_unless_outdated, market), OFFER_PAUSE);
    market->free_cpus = 1;
    market->offers_left = G_MAXINT;
    waitlist_unblock(market->list);
    waitlist_pass(market->list, offer_unless_outdated, market);
    ck_assert_str_eq(started->str, "0 ");
    ck_assert(!waitlist_has_news(market->list));
    waitlist_free(market->list);
}

TCase *waitlist_tests(void)
{
    TCase *tests = tcase_create("waitlist");

    tcase_add_test(tests, a_pass_visits_cohorts_and_only_after_a_change);
    tcase_add_test(tests, jobs_start_by_priority_then_rank);
    tcase_add_loop_test(tests, shapes_and_pauses_save_offers_and_change_no_start, 0, 8);
    tcase_add_loop_test(tests, a_reordering_in_steps_ends_as_one_at_once_does, 0, 50);
    tcase_add_loop_test(tests, members_leave_in_order_however_they_came, 0, 8);
    tcase_add_test(tests, what_comes_free_during_a_pause_goes_to_the_first_in_line);
    return tests;
}
