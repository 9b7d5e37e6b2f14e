#include "clients/common/job_command.h"

static const struct program program = {
    "qhold",
    "[-h HOLDS] JOB...",
    "Hold jobs, so that they do not start until they are released.",
    (const struct flag[]){
        {'h', "HOLDS", "u for user (the default), o for other, s for system"},
        {'t', "RANGE", "only these tasks of an array, such as 1-10,15"},
        {0},
    },
};

int main(int argc, char **argv)
{
    return hold_command(&program, argv, MSG_HOLD);
}
