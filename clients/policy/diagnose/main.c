#include "clients/policy/diagnose/reports.h"

#define USE(instead) .lacks = "such report in diagnose; use " instead

static const struct program program = {
    "diagnose",
    "-p [-v]\n-f [user | group | acct | class | qos]",
    "Show what the priorities of the idle jobs are made of, or the usage that fair share goes by.",
    (const struct flag[]){
        {'f', NULL, "fair share"},
        {'p', NULL, "priorities"},
        {'v', NULL, "also the factors that are 0 for every job, or the windows that are empty"},
        {'a', USE("qmgr -c 'list account @default'")},
        {'c', USE("qstat -Qf")},
        {'g', USE("qmgr -c 'list group @default'")},
        {'j', USE("checkjob")},
        {'n', USE("checknode or pbsnodes")},
        {'q', USE("showq -b")},
        {'Q', USE("qmgr -c 'list qos @default'")},
        {'r', USE("showres")},
        {'R', USE("qstat -Bf")},
        {'s', USE("qmgr -c 'list reservation @default'")},
        {'S', USE("qstat -Bf")},
        {'u', USE("qmgr -c 'list user @default'")},
        {'G', .lacks = "grid scheduling"},
        {'l', "LEVEL", .lacks = "choice of limits to check; showq -b names the one that applies"},
        {'m', .lacks = "frames; pbsnodes shows the nodes"},
        {'t', .lacks = NO_PARTITIONS},
        MAUI_FLAGS,
    },
};

static bool diagnose(struct command *command, GError **error)
{
    bool of_shares = command_has(command, 'f');

    command_allow_one_of(command, "fp");
    if (!of_shares && !command_has(command, 'p'))
        cli_misuse(&program, "-p or -f is needed");
    command_limit_operands(command, of_shares);
    return (of_shares ? report_shares : report_priorities)(command, error);
}

int main(int argc, char **argv)
{
    return command_main(&program, argv, diagnose);
}
