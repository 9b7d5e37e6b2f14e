/* The words of qsub's and qalter's options as people type and paste them, and as they were meant:
 *
 *   –N name, - N name, -N=name          -N name
 *   -1 mem=4gb                          -l mem=4gb, with a warning
 *   -l nodes = 2, mem=4 GB cput=1h      -l 'nodes=2,mem=4 GB,cput=1h'
 *   -A “two words”                      -A 'two words' */
#pragma once

#include "lib/base/cli.h"

enum origin {
    FROM_DIRECTIVE,
    FROM_COMMAND_LINE, /* where a word may be an operand, and the shell has seen to quotes */
};

/* Each option's value comes as one word of its own. What follows -- is left as it is. */
GStrv words_as_meant(const struct program *program, char *const *words, enum origin origin);
/* cli_start(), on the command line as it was meant. */
struct arguments cli_start_as_meant(const struct program *program, char **argv);
