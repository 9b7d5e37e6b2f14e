/* The words of qmgr's language. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Moves through one statement. */
struct lexer {
    const char *at;
};

/* Cuts a line at each ; and at a comment, and mends pasted dashes, quotes and blanks, where they
 * are not in quotes. */
GStrv lexer_split_statements(const char *typed);

bool lexer_at_end(struct lexer *lexer);
/* Moves past the symbol, if it is next. */
bool lexer_take(struct lexer *lexer, const char *symbol);
/* Whether =, += or -= is next. */
bool lexer_at_operator(struct lexer *lexer);
bool lexer_at_quote(struct lexer *lexer);
/* A keyword, or the name of an object or an attribute. NULL if none is next. */
char *lexer_name(struct lexer *lexer);
/* A value: up to a blank or a comma, except within quotes. NULL, with an error, if there is none.
 */
char *lexer_value(struct lexer *lexer, GError **error);
/* The value as it must be written to be read back. */
char *lexer_quote(const char *value);
