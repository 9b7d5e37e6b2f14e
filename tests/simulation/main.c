#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/base/cli.h"
#include "lib/base/files.h"
#include "lib/base/say.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "tests/simulation/simulation.h"

#define MOST_FAILURES_SHOWN 20

static const struct program program = {
    "fault-simulation",
    "[-v] [-r] [-b SABOTAGE] FIRST [COUNT]",
    "Play the seeds from FIRST on, and say which break a promise.",
    (const struct flag[]){
        {'b', "SABOTAGE", "break the protocol on purpose, and stop at the first seed that fails"},
        {'r', NULL, "play each seed twice, and fail if the two differ"},
        {'v', NULL, "tell all that happens"},
        {0},
    },
};

static const char *const sabotages[SABOTAGE_COUNT] = {"none",
                                                      "speak-before-commit",
                                                      "retry-without-token",
                                                      "ignore-started-mark",
                                                      "keep-boot-id",
                                                      "ignore-lease",
                                                      "drop-new-turns",
                                                      "forget-bookings",
                                                      "account-before-commit"};

static const char *const happenings[HAPPENING_COUNT] = {"steps",
                                                        "jobs and tasks",
                                                        "first launches",
                                                        "later launches",
                                                        "changes of turns",
                                                        "checks of a gang's step",
                                                        "leases run out",
                                                        "messages dropped",
                                                        "messages delayed",
                                                        "messages repeated",
                                                        "crashes just before a commit",
                                                        "crashes just after a commit",
                                                        "crashes of the server in all",
                                                        "crashes of a mom",
                                                        "stopped moms",
                                                        "deaths of a keeper",
                                                        "reboots of a node",
                                                        "jumps of the clock"};

static char last_words[64];

static void on_crash(int signal)
{
    write_all(STDOUT_FILENO, last_words, strlen(last_words)); /* NOLINT(bugprone-signal-handler) */
}

static int64_t operand(const struct arguments *arguments, int index, int64_t usual)
{
    int64_t number = usual;

    if (index < (int)arguments->operand_count
        && !parse_integer(arguments->operands[index], 0, G_MAXINT32, &number))
        cli_misuse(&program, "'%s' is not a number", arguments->operands[index]);
    return number;
}

static enum sabotage sabotage_named(const char *name)
{
    for (enum sabotage sabotage = 0; sabotage < SABOTAGE_COUNT; sabotage++)
        if (text_equal(name, sabotages[sabotage]))
            return sabotage;
    cli_misuse(&program, "there is no sabotage '%s'", name);
}

static char *play(struct simulation *simulation, guint32 seed, bool twice)
{
    g_snprintf(last_words, sizeof last_words, "seed %u: the simulation crashes\n", seed);

    char *failure = simulation_run(simulation, seed);
    guint digest = simulation->digest;

    if (failure || !twice)
        return failure;
    return simulation_run(simulation, seed)
             ?: digest == simulation->digest ? NULL
                                             : g_strdup("it goes differently the second time");
}

static guint play_all(struct simulation *simulation, const struct arguments *arguments)
{
    int64_t first = operand(arguments, 0, 0);
    int64_t end = first + operand(arguments, 1, 1);
    guint failures = 0;

    for (int64_t seed = first; seed < end && !(failures && simulation->sabotage); seed++) {
        g_autofree char *failure = play(simulation, (guint32)seed, arguments_have(arguments, 'r'));

        if (failure && failures++ < MOST_FAILURES_SHOWN)
            printf("seed %" PRId64 ": %s\n", seed, failure);
    }
    for (enum happening kind = 0; kind < HAPPENING_COUNT && !simulation->sabotage; kind++)
        printf("%12" PRIu64 " %s\n", simulation->happenings[kind], happenings[kind]);
    return failures;
}

/* The store is in memory if that can be, since its syncs would take most of the time. */
static struct store *make_store(char **folder, GError **error)
{
    *folder = g_build_filename(access("/dev/shm", W_OK) == 0 ? "/dev/shm" : g_get_tmp_dir(),
                               "fault-simulation.XXXXXX", NULL);

    g_autofree char *path = g_build_filename(g_mkdtemp(*folder) ?: *folder, "store", NULL);
    struct batch *first = batch_new();
    bool created = store_create(path, first, error);

    batch_free(first);
    return created ? store_open(path, error) : NULL;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    struct simulation simulation = {
        .sabotage = sabotage_named(arguments_value(&arguments, 'b') ?: "none"),
        .verbose = arguments_have(&arguments, 'v'),
        .happenings = (uint64_t[HAPPENING_COUNT]){0},
    };
    g_autofree char *folder = NULL;
    g_autoptr(GError) error = NULL;

    if (arguments.operand_count < 1 || arguments.operand_count > 2)
        cli_misuse(&program, "give a seed, and how many to play");
    g_setenv("TZ", "UTC0", TRUE);
    setvbuf(stdout, NULL, _IOLBF, 0);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_crash}, NULL);
    simulation.store = make_store(&folder, &error);
    simulation.folder = folder;

    guint failures = simulation.store ? play_all(&simulation, &arguments) : 1;

    if (error)
        say_error(error);
    else
        printf("%u failed\n", failures);
    g_clear_pointer(&simulation.store, store_close);
    remove_tree_at(AT_FDCWD, folder);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
