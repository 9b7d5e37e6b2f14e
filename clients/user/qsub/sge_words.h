/* Grid Engine's options as they are given: on the command line, in a script and in sge_request
 * files. They are gathered first, and applied afterwards, since -clear undoes those before it. */
#pragma once

#include "clients/user/qsub/sge_options.h"

#define SGE_PREFIX "#$"

struct sge_given {
    const struct sge_option *option;
    GStrv values;
    char *place;  /* such as "Line 2 of the script"; NULL on the command line */
    bool is_soft; /* it follows a -soft of the same source */
};

GArray *sge_givens_new(void);

static inline struct sge_given *sge_given_at(const GArray *givens, guint i)
{
    return &g_array_index(givens, struct sge_given, i);
}

/* Adds the options that the words start with, and returns the words after them; or NULL. */
char *const *sge_parse(char *const *words, const char *place, GArray *givens, GError **error);
/* Add those of the sge_request files; and those on a script's lines, wherever they are. */
bool sge_read_defaults(GArray *givens, GError **error);
bool sge_read_directives(const GString *script, const char *prefix, GArray *givens, GError **error);
/* Moves those of a source to the end of a list. */
void sge_append(GArray *givens, GArray *source);
bool sge_starts_with_option(const char *text);

/* The last of that name, unless a -clear follows it; or NULL. */
const struct sge_given *sge_last(const GArray *givens, const char *name);
bool sge_is_on(const GArray *givens, const char *name);
bool sge_wants_help(const GArray *givens);
/* Applies those after the last -clear. */
bool sge_apply(const GArray *givens, struct sge_job *job, GError **error);
