/* Small questions about text, and making other people's text safe to show. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Equality, where NULL equals only NULL. */
static inline bool text_equal(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

/* The ending of an English noun that counts `count` things. */
static inline const char *plural(gint64 count)
{
    return count == 1 ? "" : "s";
}

/* Whether text is not empty and holds only ASCII letters, digits and the given punctuation. */
bool text_is_word(const char *text, const char *punctuation);
/* Whether text holds an ASCII control character. */
bool text_has_controls(const char *text);
/* Whether a comma-separated list, which may be NULL, has the item. */
bool list_contains(const char *list, const char *item);
/* Whether text fits a pattern in which * is any bytes and ? any one. GLib's patterns abort the
 * program if either is not UTF-8. */
bool text_matches(const char *pattern, const char *text);

/* The number after the line of `text` that starts with `heading`, as in /proc/meminfo; else 0. */
gint64 text_figure(const char *text, const char *heading);

/* The text with control characters and invalid UTF-8 written as \n, \t or \xNN, so that it can
 * neither forge a line nor drive a terminal. */
char *text_printable(const char *text);

/* The candidate within a slip or two of the fingers from `word`, or NULL. */
const char *text_nearest(const char *word, const GPtrArray *candidates);

/* The length of the byte-order mark that text starts with, or 0. */
size_t text_bom_length(const char *text);
/* Fails if the `size` bytes that were read from a file hold a NUL. */
bool text_is_plain(const char *text, size_t size, const char *path, GError **error);
/* The lines of a text file, without a byte-order mark, line ends, `#` comments or outer blanks.
 * Odd blanks become spaces; pasted.h can mend dashes and quotes too. Empty lines are kept, so that
 * an index gives the line's number. */
GStrv text_read_lines(const char *path, GError **error);
/* Words as a shell would split and unquote them, but with no comments. NULL if a quote is open. */
GStrv text_arguments(const char *line);
/* The reverse: a line from which a shell gets exactly these words. */
char *text_quote_words(char *const *words);
/* The blank-separated words of a line. */
GStrv text_words(const char *line);
