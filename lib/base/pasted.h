/* Text that was pasted from a web page, a PDF or a word processor. Those have dashes, quotes and
 * blanks that look like ASCII's, in UTF-8 or in Windows-1252. */
#pragma once

#include <stddef.h>

enum lookalike {
    LOOKALIKE_BLANKS = 1 << 0, /* no-break and other odd spaces; and marks that have no width */
    LOOKALIKE_DASHES = 1 << 1,
    LOOKALIKE_QUOTES = 1 << 2,
    LOOKALIKE_SIGNS = 1 << 3, /* the full-width forms of ASCII's characters */
    LOOKALIKE_ALL = (1 << 4) - 1,
};

/* The text with those kinds of character replaced by ASCII's, and the invisible ones dropped. */
char *pasted_mend(const char *text, unsigned kinds);
/* Takes one character, and returns its length in bytes. `plain` gets the ASCII character that it is
 * or looks like, PASTED_INVISIBLE or PASTED_OTHER. */
size_t pasted_read(const char *text, unsigned kinds, int *plain);

#define PASTED_INVISIBLE (-1)
#define PASTED_OTHER (-2)
