/* The #PBS lines of a script. */
#pragma once

#include "lib/base/cli.h"

typedef bool directive_taker(void *context, const struct arguments *arguments, GError **error);

/* The flags in the text that follows a prefix. */
bool directive_parse(const struct program *program, const char *text, struct arguments *arguments,
                     GError **error);
/* Calls `take` with the flags of each directive before the first command. One that comes later has
 * no effect, and gets a warning unless it only repeats what was said. */
bool directives_scan(const struct program *program, const GString *script, const char *prefix,
                     directive_taker *take, void *context, GError **error);
