/* The load for contrib/bench/scale: many nodes and many users, who speak the real protocol to the
 * server that PBS_DEFAULT names.
 *
 * It takes one order a line, and answers each with a line of JSON once it is carried out or its
 * time is up. The nodes go on reporting in between. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "contrib/bench/load/moms.h"
#include "contrib/bench/load/prober.h"
#include "contrib/bench/load/users.h"
#include "lib/base/cli.h"
#include "lib/base/daemon.h"
#include "lib/base/error.h"
#include "lib/base/events.h"
#include "lib/base/paths.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"

/* How many requests a user sends in a row, and how many all of them may have unanswered. */
#define BURST 8
#define MOST_UNANSWERED 1024
#define MOST_ENDING 512
#define TICK_MS 2
#define PATIENCE_S 120

static const struct program program = {
    "load-generator",
    "[-n NODES] [-r RELAYS] [-u USERS] [-U UID]",
    "Play nodes and users. The orders, on standard input, each begin with a limit in ms:\n"
    "  MS nodes REGISTRATIONS   dial, until all are up and there have been so many registrations\n"
    "  MS users                 connect the users\n"
    "  MS submit COUNT\n"
    "  MS query COUNT LAST      ask after jobs with numbers up to LAST\n"
    "  MS finish COUNT          end jobs, until so many have started in their place\n"
    "  MS churn RATE LAST       end RATE jobs a second, or with 0 as many as can be, submit\n"
    "                           one for each that starts, and time queries meanwhile",
    (const struct flag[]){
        {'n', "NODES", "how many nodes"},
        {'r', "RELAYS", "how many of them open their second connection (default: all)"},
        {'u', "USERS", "how many users"},
        {'U', "UID", "the first user's; the others follow"},
        {0},
    },
};

struct load {
    struct event_base *loop;
    struct event *tick;
    struct moms moms;
    struct users users;
};

struct order {
    struct load *load;
    int64_t limit_ms;
    int64_t amount;
    int64_t last_job;
    gint64 began_us;
    struct scripts scripts_before;
    struct users users_before;
    int64_t asked;
    int64_t ended;
    GArray *times_us; /* of the prober's queries */
};

static int64_t started(const struct order *order)
{
    return order->load->moms.scripts.started - order->scripts_before.started;
}

static gint64 elapsed_us(const struct order *order)
{
    return g_get_monotonic_time() - order->began_us;
}

static bool has_time(const struct order *order)
{
    return elapsed_us(order) < order->limit_ms * 1000 && !order->load->users.error;
}

static void take_turn(const struct order *order)
{
    if (!evtimer_pending(order->load->tick, NULL))
        timer_start(order->load->tick, TICK_MS);
    event_base_loop(order->load->loop, EVLOOP_ONCE);
}

static bool bring_nodes(struct order *order, GError **error)
{
    struct moms *moms = &order->load->moms;

    if (!moms->each)
        moms_start(moms);
    while (has_time(order)
           && (moms->registered < moms->count || moms->registrations < order->amount))
        take_turn(order);
    return true;
}

static bool bring_users(struct order *order, GError **error)
{
    return users_connect(&order->load->users, error);
}

/* Sends requests until there have been `total`, or too many are unanswered. */
static void ask_up_to(struct order *order, int64_t total, bool submits)
{
    struct users *users = &order->load->users;

    while (order->asked < total && users->unanswered < MOST_UNANSWERED && !users->error) {
        int64_t count = MIN(BURST, total - order->asked);

        if (submits)
            users_submit(users, count);
        else
            users_query(users, count, order->last_job);
        order->asked += count;
    }
}

static void await_answers(const struct order *order)
{
    struct load *load = order->load;
    gint64 deadline_us = g_get_monotonic_time() + PATIENCE_S * G_TIME_SPAN_SECOND;

    while ((load->users.unanswered || load->moms.scripts.ending) && !load->users.error)
        if (g_get_monotonic_time() < deadline_us)
            take_turn(order);
        else
            fail(&load->users.error, PBSE_NOSERVER, "the server has not answered in %d s",
                 PATIENCE_S);
}

static bool ask(struct order *order, GError **error)
{
    while (has_time(order) && order->asked < order->amount) {
        ask_up_to(order, order->amount, !order->last_job);
        take_turn(order);
    }
    await_answers(order);
    return true;
}

static void end_up_to(struct order *order, int64_t total)
{
    struct scripts *scripts = &order->load->moms.scripts;

    while (scripts->running && order->ended < total && scripts->ending < MOST_ENDING
           && scripts_end_next(scripts))
        order->ended++;
}

/* Near the end it goes slowly, since one job may make room for many. */
static bool finish(struct order *order, GError **error)
{
    const struct scripts *scripts = &order->load->moms.scripts;

    while (has_time(order) && started(order) < order->amount) {
        end_up_to(order, order->ended - scripts->ending + order->amount - started(order));
        take_turn(order);
    }
    await_answers(order);
    return true;
}

static bool churn(struct order *order, GError **error)
{
    struct prober *prober = prober_start(order->load->users.server, order->last_job, error);

    if (!prober)
        return false;
    order->began_us = g_get_monotonic_time();
    do {
        end_up_to(order,
                  order->amount ? order->amount * elapsed_us(order) / G_USEC_PER_SEC : INT64_MAX);
        ask_up_to(order, started(order), true);
        take_turn(order);
    } while (has_time(order));
    await_answers(order);
    return (order->times_us = prober_stop(prober, error)) != NULL;
}

static const struct {
    const char *name;
    guint operands;
    bool (*carry_out)(struct order *order, GError **error);
} verbs[] = {
    {"nodes", 1, bring_nodes}, {"users", 0, bring_users}, {"submit", 1, ask},
    {"query", 2, ask},         {"finish", 1, finish},     {"churn", 2, churn},
};

static bool carry_out(struct order *order, const char *line, GError **error)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    guint count = g_strv_length(words);

    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (count == 2 + verbs[i].operands && text_equal(words[1], verbs[i].name)
            && parse_integer(words[0], 0, G_MAXINT32, &order->limit_ms)
            && (count < 3 || parse_integer(words[2], 0, G_MAXINT32, &order->amount))
            && (count < 4 || parse_integer(words[3], 1, INT64_MAX, &order->last_job)))
            return verbs[i].carry_out(order, error);
    return fail(error, PBSE_IVALREQ, "'%s' is not an order; see --help", line);
}

static double percentile_ms(const GArray *times_us, guint percent)
{
    guint index = (times_us->len - 1) * percent / 100;

    return (double)g_array_index(times_us, gint64, index) / 1000;
}

static void answer(const struct order *order)
{
    const struct moms *moms = &order->load->moms;
    const struct users *users = &order->load->users;

    printf("{\"seconds\": %.6f, \"nodes\": %u, \"registrations\": %" PRId64
           ", \"submitted\": %" PRId64 ", \"queried\": %" PRId64 ", \"started\": %" PRId64
           ", \"finished\": %" PRId64,
           (double)elapsed_us(order) / G_USEC_PER_SEC, moms->registered, moms->registrations,
           users->submitted - order->users_before.submitted,
           users->queried - order->users_before.queried, started(order),
           moms->scripts.finished - order->scripts_before.finished);
    if (order->times_us)
        printf(", \"query_median_ms\": %.3f, \"query_p99_ms\": %.3f",
               percentile_ms(order->times_us, 50), percentile_ms(order->times_us, 99));
    puts("}");
    fflush(stdout);
}

static bool obey(struct load *load, const char *line, GError **error)
{
    struct order order = {load, .began_us = g_get_monotonic_time(), load->moms.scripts,
                          load->users};
    bool obeyed = carry_out(&order, line, error);

    if (obeyed && load->users.error) {
        g_propagate_error(error, g_steal_pointer(&load->users.error));
        obeyed = false;
    }
    if (obeyed)
        answer(&order);
    g_clear_pointer(&order.times_us, g_array_unref);
    return obeyed;
}

static void end_turn(evutil_socket_t unused, short what, void *context)
{
}

static void end_waiting(evutil_socket_t unused, short what, void *loop)
{
    event_base_loopbreak(loop);
}

static bool serve(struct load *load, GError **error)
{
    g_autoptr(Event) input = event_new(load->loop, STDIN_FILENO, EV_READ, end_waiting, load->loop);
    char line[256];

    setvbuf(stdin, NULL, _IONBF, 0);
    for (;;) {
        /* A file cannot be watched, and is always ready. */
        if (event_add(input, NULL) == 0)
            event_base_dispatch(load->loop);
        if (!fgets(line, sizeof line, stdin))
            return true;
        if (!obey(load, g_strstrip(line), error))
            return false;
    }
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    guint nodes = (guint)cli_number(&program, &arguments, 'n', 1, 99999, 100);
    g_autoptr(EventLoop) loop = event_base_new();
    g_autoptr(Event) tick = evtimer_new(loop, end_turn, NULL);
    g_auto(Address) server = {0};
    g_autoptr(GError) error = NULL;
    struct load load = {
        loop,
        tick,
        {loop, &server, nodes, (guint)cli_number(&program, &arguments, 'r', 0, nodes, nodes)},
        {loop, &server, (guint)cli_number(&program, &arguments, 'u', 1, 99999, 1),
         (uid_t)cli_number(&program, &arguments, 'U', 0, G_MAXINT32, geteuid()), nodes},
    };

    signal(SIGPIPE, SIG_IGN);
    daemon_raise_file_limit();

    bool served = address_find(NULL, site_home(), &server, &error) && serve(&load, &error);

    if (!served)
        say_error(error);
    users_clear(&load.users);
    moms_clear(&load.moms);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
