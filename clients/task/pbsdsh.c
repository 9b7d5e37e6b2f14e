#include <string.h>
#include <unistd.h>

#include "clients/task/runner.h"
#include "lib/base/cli.h"
#include "lib/base/error.h"
#include "lib/base/ranges.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

/* Requests that are on their way at once, and their size. More would only wait, or be dropped. */
#define MOST_STARTING 256
#define MOST_STARTING_BYTES (1 << 20)

static const struct program program = {
    "pbsdsh",
    "[-c COPIES | -n SLOT | -h HOST] [-e VARIABLES] [-Eosuv] PROGRAM [ARGUMENT]...",
    "Run a program on the CPUs of this job, once on each. Fail if any of them fails.",
    (const struct flag[]){
        {'c', "COPIES", "only on the first so many"},
        {'e', "VARIABLES", "pass NAME=VALUE,NAME,... to the tasks"},
        {'E', NULL, "pass the whole environment to the tasks"},
        {'h', "HOST", "once, on that node"},
        {'n', "SLOT", "once, on that line of $PBS_NODEFILE, from 0"},
        {'o', NULL, "write the tasks' output here, and not to the job's files"},
        {'s', NULL, "one after another"},
        {'u', NULL, "once on each node; -c and -n then count nodes"},
        {'v', NULL, "report each task's start and status"},
        {0},
    },
    .runs_command = true,
};

struct spread {
    const struct arguments *arguments;
    struct runner *runner;
    GArray *slots;
    guint next;
    struct attrs details;
    int status;
};

static GArray *choose_slots(const struct arguments *arguments, const struct layout *layout,
                            GError **error)
{
    const char *host = arguments_value(arguments, 'h');
    bool unique = host || arguments_have(arguments, 'u');
    unsigned available = unique ? layout->node_count : layout_slot_count(layout);
    unsigned first = (unsigned)cli_number(&program, arguments, 'n', 0, G_MAXINT, 0);
    unsigned count = (unsigned)cli_number(&program, arguments, 'c', 1, G_MAXINT,
                                          arguments_have_any(arguments, "hn") ? 1 : available);

    if (host && !layout_find(layout, host, &first)) {
        fail(error, PBSE_BADHOST, "%s not found", host);
        explain(error, "That is not one of this job's nodes. $PBS_NODEFILE lists them");
        return NULL;
    }
    if (first + count > available) {
        fail(error, PBSE_IVALREQ, "only %u nodes available", available);
        explain(error, "This job has %u %s%s, and -n counts from 0", available,
                unique ? "node" : "CPU", plural(available));
        return NULL;
    }

    GArray *slots = ranges_new();

    for (unsigned i = first; i < first + count; i++)
        g_array_append_vals(slots, unique ? &layout->first_slots[i] : &i, 1);
    return slots;
}

/* As in TORQUE, a name without a value takes ours or is empty, and the last to be given wins. */
static GStrv choose_variables(const struct arguments *arguments)
{
    GStrv variables = g_new0(char *, 1);

    for (guint i = 0; i < arguments->flags->len; i++) {
        const struct given_flag *flag = arguments_flag(arguments, i);
        g_auto(GStrv) items = flag->key == 'E'
                                ? g_get_environ()
                                : g_strsplit(flag->key == 'e' ? flag->value : "", ",", -1);

        for (char **item = items; *item; item++) {
            g_auto(GStrv) pair = g_strsplit(*item, "=", 2);

            if (pair[0] && *pair[0] && !pair[1] && !g_getenv(pair[0]))
                say_warning("-e %s is not set here, so the tasks get it empty", pair[0]);
            if (pair[0] && *pair[0])
                variables = g_environ_setenv(variables, pair[0], pair[1] ?: g_getenv(pair[0]) ?: "", TRUE);
            else if (flag->key == 'e')
                cli_misuse(&program, "-e takes NAME or NAME=VALUE, not '%s'", *item);
        }
    }
    return variables;
}

static bool has_room(const struct spread *spread)
{
    guint starting = runner_count_starting(spread->runner);

    if (arguments_have(spread->arguments, 's'))
        return !runner_count_unfinished(spread->runner);
    return starting < MOST_STARTING && starting * spread->details.size < MOST_STARTING_BYTES;
}

static void start_more(void *context)
{
    struct spread *spread = context;
    g_autoptr(GError) error = NULL;

    while (spread->next < spread->slots->len && has_room(spread)
           && !runner_ending_signal(spread->runner)) {
        unsigned slot = ranges_at(spread->slots, spread->next++);

        attrs_set_number(&spread->details, SPAWN_SLOT, slot);
        if (!runner_spawn(spread->runner, &spread->details, &error)) {
            say_error(error);
            spread->status = EXIT_TASK_NOT_STARTED;
            spread->next = spread->slots->len;
        } else if (arguments_have(spread->arguments, 'v')) {
            say_problem("spawned task %u", slot);
        }
    }
}

static void on_end(void *context, unsigned slot, int status, const GError *error)
{
    struct spread *spread = context;

    if (error)
        say_problem("task %u failed: %s", slot, error->message);
    else if (status || arguments_have(spread->arguments, 'v'))
        say_problem("task %u exit status %d", slot, status);
    spread->status = spread->status ?: task_shell_status(status);
}

int main(int argc, char **argv)
{
    static const struct runner_handlers handlers = {start_more, on_end};
    g_auto(Arguments) arguments = cli_start(&program, argv);
    struct spread spread = {&arguments};
    g_autoptr(GError) error = NULL;

    if (!arguments.operand_count)
        cli_misuse(&program, "must specify a program");
    if (arguments_have(&arguments, 'c') + arguments_have(&arguments, 'n')
            + arguments_have(&arguments, 'h')
        > 1)
        cli_misuse(&program, "only one of -c, -n and -h may be given");

    g_auto(GStrv) variables = choose_variables(&arguments);
    g_autoptr(Runner) runner = spread.runner = runner_open(&handlers, &spread, &error);
    g_autoptr(GArray) slots = spread.slots =
        runner ? choose_slots(&arguments, runner_inside(runner)->layout, &error) : NULL;

    if (!slots) {
        say_error(error);
        return EXIT_FAILURE;
    }
    spread.details = spawn_details(0, arguments.operands, variables);
    attrs_set(&spread.details, SPAWN_OUTPUT, arguments_have(&arguments, 'o') ? "True" : NULL);
    start_more(&spread);

    int status = runner_run(runner) ?: spread.status;

    attrs_clear(&spread.details);
    return status || spread.next == slots->len ? status : 128 + runner_ending_signal(runner);
}
