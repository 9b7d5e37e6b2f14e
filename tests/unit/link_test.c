#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/wire/blocking.h"
#include "lib/wire/link.h"
#include "tests/unit/suites.h"

#define PAIRS 3

/* A link, and a plain socket at its other end. */
static struct pair {
    struct link *link;
    int far;
    bool is_closed;
} pairs[PAIRS];

static struct turn turn;
static GString *heard;

static void on_frame(void *context, const struct frame *frame)
{
    g_string_append_c(heard, (char)frame->id);
}

static void on_close(void *context, const char *why)
{
    ((struct pair *)context)->is_closed = true;
    g_string_append_c(heard, '.');
}

static void open_pairs(void)
{
    static const struct link_handlers handlers = {on_frame, on_close};

    turn = (struct turn){event_base_new()};
    heard = g_string_new(NULL);
    signal(SIGPIPE, SIG_IGN);
    for (struct pair *pair = pairs; pair < pairs + PAIRS; pair++) {
        int ends[2];

        ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
        *pair = (struct pair){link_new(turn.loop, ends[0], &handlers, pair), ends[1]};
    }
}

static void close_pairs(void)
{
    for (struct pair *pair = pairs; pair < pairs + PAIRS; pair++) {
        link_free(pair->link);
        close(pair->far);
    }
    event_base_free(turn.loop);
    g_string_free(heard, TRUE);
}

static void say(const struct pair *pair, char letter)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);

    ck_assert(
        frame_send(pair->far, &(struct channel){0}, MSG_PING, (uint32_t)letter, nothing, NULL));
}

static const char *run_loop(void)
{
    event_base_loop(turn.loop, EVLOOP_NONBLOCK);
    return heard->str;
}

START_TEST(a_turn_that_is_old_ends_and_loses_no_event)
{
    for (int i = 0; i < PAIRS; i++) {
        link_set_turn(pairs[i].link, &turn);
        say(&pairs[i], 'a');
    }
    for (size_t turns = 1; turns <= PAIRS; turns++) {
        turn.began_us = g_get_monotonic_time() - TURN_EVENTS_US;
        ck_assert_uint_eq(strlen(run_loop()), turns);
    }
    ck_assert_str_eq(heard->str, "aaa");
}

START_TEST(patience_that_is_lifted_during_a_pause_stays_lifted)
{
    link_set_patience(pairs->link, 1);
    link_pause(pairs->link, true);
    say(pairs, 'a');
    ck_assert_str_eq(run_loop(), "");
    link_set_patience(pairs->link, 0);
    link_pause(pairs->link, false);
    ck_assert_str_eq(run_loop(), "a");
    g_usleep(30000);
    ck_assert_str_eq(run_loop(), "a");
}

START_TEST(silence_closes_a_link_but_our_own_slowness_does_not)
{
    link_set_patience(pairs->link, 1);
    say(pairs, 'a');
    g_usleep(30000);
    while (!pairs->is_closed)
        event_base_loop(turn.loop, EVLOOP_ONCE);
    ck_assert_str_eq(heard->str, "a.");
}

START_TEST(a_last_word_is_heard_though_a_write_has_failed)
{
    say(pairs, 'a');
    ck_assert_int_eq(shutdown(pairs->far, SHUT_RDWR), 0);
    link_send_message(pairs->link, MSG_PING, 0, &(struct attrs){0});
    ck_assert_str_eq(run_loop(), "a.");
}

START_TEST(a_paused_link_reads_nothing_and_then_goes_on_in_order)
{
    char byte;

    link_pause(pairs->link, true);
    say(pairs, 'a');
    say(pairs, 'b');
    link_send_message(pairs->link, MSG_PING, 0, &(struct attrs){0});
    ck_assert_str_eq(run_loop(), "");
    ck_assert_int_eq(recv(pairs->far, &byte, 1, MSG_DONTWAIT), 1);
    link_pause(pairs->link, false);
    ck_assert_str_eq(run_loop(), "ab");
}

TCase *link_tests(void)
{
    TCase *tests = tcase_create("link");

    tcase_add_checked_fixture(tests, open_pairs, close_pairs);
    tcase_add_test(tests, a_turn_that_is_old_ends_and_loses_no_event);
    tcase_add_test(tests, patience_that_is_lifted_during_a_pause_stays_lifted);
    tcase_add_test(tests, silence_closes_a_link_but_our_own_slowness_does_not);
    tcase_add_test(tests, a_last_word_is_heard_though_a_write_has_failed);
    tcase_add_test(tests, a_paused_link_reads_nothing_and_then_goes_on_in_order);
    return tests;
}
