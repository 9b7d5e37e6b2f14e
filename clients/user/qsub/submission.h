/* What the directives and the command line say of a job. */
#pragma once

#include "clients/user/qsub/site_config.h"
#include "lib/base/cli.h"

#define LONGEST_SUBMIT_ARGS 4096

enum {
    FLAG_DRY_RUN = FLAG_LONG_ONLY,
    FLAG_TOKEN,
    FLAG_NO_DEFAULTS
};

struct submission {
    const struct site_config *site;
    struct attrs attributes;
    struct attrs variables;
    struct attrs
        options; /* the flags that set no attribute, by their letters; "block"; "dry-run" */
};

/* A directive_taker. Of two that compete the last wins, but in PBS Pro's dialect the first. */
bool submission_take_directive(void *submission, const struct arguments *arguments, GError **error);
/* Comes after the directives, and wins over them. */
bool submission_take_command_line(struct submission *submission, const struct arguments *arguments,
                                  GError **error);
/* Fills in what neither has said from the pbs_request files, the nearest first. */
bool submission_take_defaults(struct submission *submission, const struct program *program,
                              GError **error);
/* Comes last, and puts together what several flags have given. */
bool submission_settle(struct submission *submission, GError **error);

void submission_clear(struct submission *submission);
typedef struct submission Submission;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Submission, submission_clear)
