/* The options of Grid Engine's qsub, and what each says of a job. */
#pragma once

#include "lib/model/attrs.h"

struct sge_job {
    struct attrs attributes;
    struct attrs variables;
    struct attrs options; /* what sets no attribute by itself, under the option's name */
};

struct sge_option {
    const char *name;
    const char *values; /* a word for each, or NULL */
    const char *help;   /* NULL if it is not acted on */
    bool (*take)(const struct sge_option *option, char *const *values, struct sge_job *job,
                 GError **error);
    const char *detail; /* for that: an attribute, the choices, or what Capstan lacks */
};

/* NULL if there is none. */
const struct sge_option *sge_option_named(const char *name);
bool sge_option_apply(const struct sge_option *option, char *const *values, struct sge_job *job,
                      GError **error);
void sge_print_help(void);

static inline const char *sge_said(const struct sge_job *job, const char *option)
{
    return attrs_get(&job->options, option);
}

void sge_job_clear(struct sge_job *job);
typedef struct sge_job SgeJob;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SgeJob, sge_job_clear)
