/* How a parser of values says what is wrong with a text, to a caller who may not want to know. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets `fault`, if that is not NULL, and returns false. */
bool malformed(char **fault, const char *format, ...) G_GNUC_PRINTF(2, 3);
