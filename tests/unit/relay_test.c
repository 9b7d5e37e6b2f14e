/* Conduits over a way that drops packets. */
#include "lib/relay/conduit.h"
#include "tests/unit/suites.h"

#define PARCELS 200

struct side {
    struct switchboard *board;
    struct conduit *conduit;
    GQueue inbox;
    struct side *other;
    unsigned received;
    int opens;
    bool has_result;
    bool ended;
};

static struct side sides[2];
static GRand *chance;
static double loss;

static void transmit(void *context, struct place to, struct reader packet)
{
    if (g_rand_double(chance) >= loss)
        g_queue_push_tail(&((struct side *)context)->other->inbox,
                          g_bytes_new(packet.data, packet.size));
}

static void wake(void *context, int64_t delay_ms)
{
}

static void on_parcel(void *context, const struct parcel *parcel)
{
    struct side *side = context;

    side->has_result |= parcel->kind == PARCEL_RESULT;
    if (parcel->kind == PARCEL_DATA)
        ck_assert_uint_eq(parcel->count, side->received++);
}

static void on_end(void *context)
{
    ((struct side *)context)->ended = true;
}

static const struct conduit_handlers handlers = {on_parcel, on_end};

static void on_open(void *context, struct conduit *conduit, const struct parcel *request)
{
    struct side *side = context;

    side->opens++;
    side->conduit = conduit;
    conduit_set_handlers(conduit, &handlers, side);
}

static void make_board(int index)
{
    static const struct switchboard_handlers board_handlers = {transmit, wake, on_open};

    sides[index].other = &sides[!index];
    sides[index].board = switchboard_new(&(struct run_id){1, "0.head", 1}, (struct place){index, 0},
                                         &board_handlers, &sides[index]);
}

/* Resuming makes every probe due, so that no test waits for a clock. */
static void turn(void)
{
    for (struct side *side = sides; side < sides + 2; side++) {
        switchboard_resume(side->board);
        switchboard_tick(side->board);
        for (GBytes *packet; (packet = g_queue_pop_head(&side->inbox)); g_bytes_unref(packet))
            switchboard_take(side->board, reader_of(packet));
    }
}

static void set_up(void)
{
    chance = g_rand_new_with_seed(0);
    loss = 0;
    for (int i = 0; i < 2; i++) {
        sides[i] = (struct side){0};
        make_board(i);
    }
}

static void open_conduit(void)
{
    sides[0].conduit = conduit_open(sides[0].board, (struct place){1, 0},
                                    &(struct parcel){PARCEL_OPEN}, &handlers, &sides[0], NULL);
}

static void tear_down(void)
{
    for (int i = 0; i < 2; i++)
        switchboard_free(sides[i].board);
    for (int i = 0; i < 2; i++)
        g_queue_clear_full(&sides[i].inbox, (GDestroyNotify)g_bytes_unref);
    g_rand_free(chance);
}

START_TEST(parcels_arrive_once_and_in_order_whatever_is_dropped)
{
    unsigned sent[2] = {0};

    g_rand_set_seed(chance, (guint32)_i);
    loss = 0.05 * (_i % 10);
    open_conduit();
    for (int turns = 0; sides[0].received < PARCELS || sides[1].received < PARCELS; turns++) {
        ck_assert_int_lt(turns, 100000);
        for (int i = 0; i < 2; i++)
            while (sides[i].conduit && sent[i] < PARCELS && g_rand_int_range(chance, 0, 4))
                conduit_send(sides[i].conduit, &(struct parcel){PARCEL_DATA, .count = sent[i]++});
        turn();
    }
    conduit_finish(sides[1].conduit, (struct parcel){0});
    for (int turns = 0; switchboard_owes_results(sides[1].board); turns++, turn())
        ck_assert_int_lt(turns, 1000);
    ck_assert(sides[0].has_result);
    ck_assert_int_eq(sides[1].opens, 1);
}

START_TEST(a_side_that_has_forgotten_the_conduit_is_not_asked_again)
{
    open_conduit();
    for (int turns = 0; turns < 3; turns++)
        turn();
    loss = 1;
    switchboard_free(sides[1].board);
    make_board(1);
    loss = 0;
    for (int turns = 0; turns < 3; turns++)
        turn();
    ck_assert(sides[0].ended);
    ck_assert_int_eq(sides[1].opens, 1);
}

TCase *relay_tests(void)
{
    TCase *tests = tcase_create("relay");

    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, parcels_arrive_once_and_in_order_whatever_is_dropped, 0, 30);
    tcase_add_test(tests, a_side_that_has_forgotten_the_conduit_is_not_asked_again);
    return tests;
}
