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
    int64_t cpus = request_cpus(waiter->cohort->demand.request);

    trial->offers++;
    if (cpus > trial->free_cpus)
        return OFFER_BLOCKED;
    trial->free_cpus -= cpus;
    g_string_append_printf(trial->started, "%d ", (int)waiter->rank);
    waitlist_remove(trial->list, waiter);
    return OFFER_TAKEN;
}

static struct standing by_own_priority(void *bonus, struct waiter *waiter)
{
    return (struct standing){.priority = waiter->cohort->demand.priority
                                       + (bonus && waiter->rank == 2 ? *(int *)bonus : 0)};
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
    struct trial trial = {waitlist_new(by_own_priority, NULL), .started = started};

    for (int i = 0; i <= MANY; i++) {
        if (i == MANY)
            ck_assert_int_eq(offers_in_a_pass(&trial), 2);
        waiters[i].rank = (uint64_t)i;
        waitlist_add(trial.list, &waiters[i], "ann",
                     (struct demand){request_from_nodes(i % 2 ? "2" : "3", NULL)});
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
    struct trial trial = {waitlist_new(by_own_priority, &bonus), .started = started};

    for (size_t i = 0; i < G_N_ELEMENTS(waiters); i++)
        waitlist_add(trial.list, &waiters[i], "ann",
                     (struct demand){request_from_nodes(i % 2 ? "2" : "1", NULL),
                                     .priority = priorities[i]});
    offers_in_a_pass(&trial);
    bonus = 100;
    waitlist_reorder(trial.list);
    waitlist_unblock(trial.list);
    trial.free_cpus = 100;
    offers_in_a_pass(&trial);
    ck_assert_str_eq(started->str, "2 1 4 0 3 ");
    waitlist_free(trial.list);
}

TCase *waitlist_tests(void)
{
    TCase *tests = tcase_create("waitlist");

    tcase_add_test(tests, a_pass_visits_cohorts_and_only_after_a_change);
    tcase_add_test(tests, jobs_start_by_priority_then_rank);
    return tests;
}
