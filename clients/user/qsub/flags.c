#include "clients/user/qsub/flags.h"

#include "clients/common/job_flags.h"
#include "clients/user/qsub/submission.h"

const struct program qsub_program = {
    "qsub",
    "[OPTION]... [SCRIPT]\n[OPTION]... -- PROGRAM [ARGUMENT]...\n-I [OPTION]... [SCRIPT | -x "
    "COMMAND...]",
    "Submit a script as a job, and print its id. Options may also be given on #PBS lines in the "
    "script.\nWith PBS_DIALECT=sge, or a script that has only #$ lines, they are Grid Engine's.",
    (const struct flag[]){
        JOB_FLAGS,
        {'b', "SECONDS", "how long to keep trying a server that is down"},
        {'C', "PREFIX", "what starts a directive (default: #PBS)"},
        {'d', "FOLDER", "where the job starts (default: the home directory)"},
        {'f', NULL, "go on if a node other than the first is restarted"},
        {'F', "ARGUMENTS", "arguments for the script"},
        {'h', NULL, "hold the job until qrls releases it"},
        {'I', NULL, "run a shell on this terminal instead; a script gives only its directives"},
        {'J', "RANGE", "an array, as in PBS Pro; see -t"},
        {'n', NULL, "let no other job run on the job's nodes"},
        {'q', "QUEUE[@SERVER]", "the queue"},
        {'u', "USER", "the user to run as, which must be you"},
        {'v', "VARIABLES", "pass NAME=VALUE,NAME,... to the job"},
        {'V', NULL, "pass the whole environment to the job"},
        {'w', "FOLDER", "the job's PBS_O_WORKDIR"},
        {'x', NULL, "with -I, run the command that follows instead of a shell"},
        {'z', NULL, "do not print the id"},
        {FLAG_DRY_RUN, NULL, "submit nothing; say whether, where and when the job would start",
         "dry-run"},
        {FLAG_TOKEN, "KEY", "if you have submitted a job with this key, only print its id",
         "token"},
        {FLAG_NO_DEFAULTS, NULL, "read no pbs_request file", "no-defaults"},
        {'D', "FOLDER", .lacks = "chroot for jobs"},
        {'L', "TASKS", .lacks = "NUMA task requests"},
        {'E', NULL, .lacks = "Moab to export the environment to"},
        {'G', "FILE", .lacks = "graphical jobs"},
        {'i', "COUNT", .lacks = "idle slot limit, since a waiting task of an array costs nothing"},
        {'K', "SECONDS",
         .lacks = "kill delay for one job, only the queue's kill_delay and qdel -W"},
        {'R', "STREAMS", .lacks = "removal of output files"},
        {'T', "SCRIPT", .lacks = "named site prologues; see -l prologue="},
        {'X', NULL, .lacks = "X11 forwarding"},
        {0},
    },
};
