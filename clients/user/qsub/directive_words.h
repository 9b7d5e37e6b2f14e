/* Parting a directive into words. */
#pragma once

#include <glib.h>

/* As a shell would, but with no expansions; and blanks and quotes may be pasted ones. A comment is
 * left out. NULL if a quote is not closed. */
GStrv directive_words(const char *text);
