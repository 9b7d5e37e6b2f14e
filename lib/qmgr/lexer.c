#include "lib/qmgr/lexer.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/base/pasted.h"
#include "lib/base/text.h"

#define BLANKS " \t\r\n"

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

/* Where the quote that `text` is just inside ends, or NULL. A pasted one may end in either form. */
static const char *find_closing(const char *text, int quote, bool pasted)
{
    for (int plain; *text;) {
        size_t length = pasted_read(text, pasted ? LOOKALIKE_QUOTES : 0, &plain);

        if (plain == quote)
            return text;
        text += length;
    }
    return NULL;
}

/* What is within quotes stays as it is. */
static char *mend(const char *text)
{
    GString *mended = g_string_new(NULL);

    for (int plain; *text;) {
        size_t length = pasted_read(text, LOOKALIKE_ALL, &plain);
        const char *close = plain > 0 && is_quote((char)plain)
                              ? find_closing(text + length, plain, *text != plain)
                              : NULL;

        if (plain == PASTED_OTHER)
            g_string_append_len(mended, text, (gssize)length);
        else if (plain != PASTED_INVISIBLE)
            g_string_append_c(mended, (char)plain);
        text += length;
        if (close) {
            g_string_append_c(g_string_append_len(mended, text, close - text), (char)plain);
            text = close + pasted_read(close, LOOKALIKE_QUOTES, &plain);
        }
    }
    return g_string_free(mended, FALSE);
}

GStrv lexer_split_statements(const char *typed)
{
    g_autofree char *line = mend(typed);
    g_autoptr(GStrvBuilder) statements = g_strv_builder_new();
    const char *start = line;

    for (const char *at = line;; at++) {
        /* A # inside a word is part of it, as in 1#shared. */
        bool comment = *at == '#' && (at == start || g_ascii_isspace(at[-1]));

        if (is_quote(*at) && strchr(at + 1, *at))
            at = strchr(at + 1, *at);
        if (!strchr(";\r\n", *at) && !comment)
            continue;

        g_autofree char *statement = g_strstrip(g_strndup(start, (gsize)(at - start)));

        if (*statement)
            g_strv_builder_add(statements, statement);
        if (!*(at = comment ? at + strcspn(at, "\r\n") : at))
            return g_strv_builder_end(statements);
        start = at + 1;
    }
}

static const char *next(struct lexer *lexer)
{
    return lexer->at += strspn(lexer->at, BLANKS);
}

bool lexer_at_end(struct lexer *lexer)
{
    return !*next(lexer);
}

bool lexer_take(struct lexer *lexer, const char *symbol)
{
    if (!g_str_has_prefix(next(lexer), symbol))
        return false;
    lexer->at += strlen(symbol);
    return true;
}

static bool is_operator(const char *text)
{
    return text[*text == '+' || *text == '-'] == '=';
}

bool lexer_at_operator(struct lexer *lexer)
{
    return is_operator(next(lexer));
}

bool lexer_at_quote(struct lexer *lexer)
{
    return is_quote(*next(lexer));
}

char *lexer_name(struct lexer *lexer)
{
    const char *start = next(lexer);

    while (!strchr(BLANKS ",", *lexer->at) && !is_operator(lexer->at))
        lexer->at++;
    return lexer->at > start ? g_strndup(start, (gsize)(lexer->at - start)) : NULL;
}

char *lexer_value(struct lexer *lexer, GError **error)
{
    g_autoptr(GString) value = g_string_new(NULL);
    const char *start = next(lexer);

    while (!strchr(BLANKS ",", *lexer->at)) {
        const char *close = is_quote(*lexer->at) ? strchr(lexer->at + 1, *lexer->at) : lexer->at;

        if (!close) {
            fail(error, PBSE_IVALREQ, "Syntax error: the quote in %s is not closed", start);
            return NULL;
        }
        g_string_append_len(value, lexer->at + (close > lexer->at),
                            close > lexer->at ? close - lexer->at - 1 : 1);
        lexer->at = close + 1;
    }
    if (lexer->at > start)
        return g_strdup(value->str);
    fail(error, PBSE_IVALREQ, "Syntax error: a value is missing");
    explain(error, "To remove an attribute, use unset");
    return NULL;
}

char *lexer_quote(const char *value)
{
    if (*value && g_str_is_ascii(value) && !text_has_controls(value)
        && !strpbrk(value, " ,;#\"'\\"))
        return g_strdup(value);

    GString *quoted = g_string_new(value);

    g_string_replace(quoted, "\"", "\"'\"'\"", 0);
    return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '"'), '"'), FALSE);
}
