/* The flags of qsub and qalter that set a job's attributes. */
#pragma once

#include "lib/base/cli.h"
#include "lib/model/attrs.h"

/* clang-format off */
#define JOB_FLAGS \
    {'a', "DATE", "start no sooner than [[[[CC]YY]MM]DD]hhmm[.SS]"}, \
    {'A', "ACCOUNT", "the account to charge"}, \
    {'c', "OPTIONS", "checkpoint options; recorded only"}, \
    {'e', "PATH", "where standard error goes"}, \
    {'j', "oe|eo|n", "join standard error to the output file, or the reverse"}, \
    {'k', "o|e|oe|d", "write streams in the home directory, or with d straight to their paths"}, \
    {'l', "RESOURCES", "such as nodes=2:ppn=4,walltime=1:00:00,mem=8gb"}, \
    {'m', "EVENTS", "when to send mail: any of a (abort), b (begin), e (end) and f (failure), or n"}, \
    {'M', "ADDRESSES", "whom to send mail (default: you)"}, \
    {'N', "NAME", "the job's name"}, \
    {'o', "PATH", "where standard output goes"}, \
    {'p', "PRIORITY", "from -1024 to 1023"}, \
    {'P', "PROJECT", "the project that the job belongs to"}, \
    {'r', "y|n", "whether the job may start again, as after its node is restarted"}, \
    {'S', "SHELL", "the login shell to use"}, \
    {'t', "RANGE", "an array's indices, such as 1-100 or 0-90:10,95; %N lets N run at once"}, \
    {'W', "NAME=VALUE", "another attribute, such as depend, stagein, stageout, umask or group_list"}
/* clang-format on */

/* Takes one flag; its key must be of those above, or F, h, J, u or v. A mistake gives TORQUE's
 * "illegal -x value". Resources are left for the server to judge. */
bool job_flag_apply(struct attrs *attributes, const struct given_flag *flag, GError **error);
/* The flag's value, mended if it was pasted and is not free text. */
char *job_flag_value(const struct given_flag *flag);
/* Puts together what several flags have given, such as a ppn= and its nodes=, or a max_run_subjobs
 * and its array. */
bool job_flags_settle(struct attrs *attributes, GError **error);
/* No shell reads a directive, so these expand $USER and $LOGNAME; and in a path, ~, $HOME and
 * $PBS_O_WORKDIR too. */
void job_flags_expand_user(GString *text);
char *job_flags_absolute_path(const char *given, const char *work_folder);
/* Makes the paths of -o, -e and the hooks absolute, and warns of one that cannot be used. */
void job_flags_resolve_paths(struct attrs *attributes, const char *work_folder);
