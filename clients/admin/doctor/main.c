#include <errno.h>
#include <stdio.h>

#include "clients/admin/doctor/checks.h"
#include "clients/admin/doctor/examine.h"
#include "lib/base/cli.h"
#include "lib/base/say.h"
#include "lib/base/text.h"

#define DEFAULT_LIMIT_S 10
#define LONGEST_LIMIT_S 86400

static const struct program program = {
    "pbs_doctor",
    "[-q] [-t SECONDS]",
    "Check this host and its cluster, and say how to mend each fault. It changes nothing.\n"
    "Exit with 1 if there is a fault.",
    (const struct flag[]){
        {'q', NULL, "show only faults and warnings"},
        {'t', "SECONDS", "how long each check may take (default: 10)"},
        {0},
    },
};

/* Causes come before what follows from them. */
static const struct check checks[] = {
    {"host", check_host},
    {"permissions", check_permissions},
    {"disks", check_disks},
    {"munge", check_munge},
    {"server", check_server},
    {"mom", check_moms},
    {"cgroups", check_cgroups},
    {"nodes", check_nodes},
    {"clocks", check_clocks},
    {"queues", check_queues},
    {"scheduling", check_scheduling},
    {"output", check_output},
};

/* Prints a report, adds its verdicts to the counts, and says whether it has a fault. */
static bool show(const char *report, bool is_quiet, int counts[VERDICT_COUNT])
{
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    int faults_before = counts[VERDICT_FAULT];
    bool is_shown = true;

    for (char **line = lines; *line && **line; line++) {
        enum verdict verdict = verdict_of_line(*line);

        if (verdict < VERDICT_COUNT) {
            counts[verdict]++;
            is_shown = !is_quiet || verdict >= VERDICT_WARNING;
        }
        if (is_shown)
            puts(*line);
    }
    return counts[VERDICT_FAULT] > faults_before;
}

int main(int argc, char **argv)
{
    g_auto(Arguments) arguments = cli_start(&program, argv);
    struct history history = {
        (int)cli_number(&program, &arguments, 't', 1, LONGEST_LIMIT_S, DEFAULT_LIMIT_S)};
    bool is_quiet = arguments_have(&arguments, 'q');
    int counts[VERDICT_COUNT] = {0};

    if (arguments.operand_count)
        cli_misuse(&program, "unexpected argument '%s'", arguments.operands[0]);
    for (const struct check *check = checks; check < checks + G_N_ELEMENTS(checks); check++) {
        g_autofree char *report = examine(check, history);

        if (!report) {
            say_problem("cannot start a process: %s", g_strerror(errno));
            return EXIT_FAILURE;
        }

        bool failed = show(report, is_quiet, counts);

        /* Every check starts with the survey that this one is stuck in. */
        if (failed && check->run == check_host)
            break;
        history.munge_failed |= failed && check->run == check_munge;
        history.server_failed |= failed && check->run == check_server;
    }
    if (!is_quiet)
        printf("\n%d fault%s, %d warning%s, %d skipped\n", counts[VERDICT_FAULT],
               plural(counts[VERDICT_FAULT]), counts[VERDICT_WARNING],
               plural(counts[VERDICT_WARNING]), counts[VERDICT_UNCHECKED]);
    return cli_finish(counts[VERDICT_FAULT] ? EXIT_FAILURE : EXIT_SUCCESS);
}
